#include "capture/secrets/secrets.h"

#include "absl/strings/str_join.h"
#include "tests/support/expect.h"

namespace glitchwatch {
namespace {

using Words = std::vector<std::string>;

std::string Published(const Words& command) {
  return absl::StrJoin(Secrets(command).command(), " ");
}

TEST(Secrets, AreHiddenHoweverTheyAreGiven) {
  for (const Words& command :
       std::vector<Words>{{"game", "--password", "hunter22"},
                          {"game", "--password=hunter22"},
                          {"game", "-AUTH_PASSWORD=hunter22"},
                          {"game", "+set", "rconPassword", "hunter22"},
                          {"game", "--api-key", "hunter22"},
                          {"game", "--server", "wss://qa:hunter22@localhost/play"},
                          {"game", "map?Name=qa?Password=hunter22"},
                          {"env", "STEAM_TOKEN=hunter22", "game"},
                          {"sh", "-c", "./game --token 'hunter22' --level docks"}}) {
    EXPECT_FALSE(Contains(Published(command), "hunter22")) << Published(command);
    EXPECT_TRUE(Contains(Published(command), "game"));
    EXPECT_EQ(Secrets(command).Hide("logged in with hunter22."), "logged in with HIDDEN.");
  }
}

TEST(Secrets, LeaveTheRestOfACommandAsItIs) {
  const Words command = {"game", "--token-file", "tokens.txt", "-p", "7777", "--level", "docks"};
  EXPECT_EQ(Secrets(command).command(), command);
}

}  // namespace
}  // namespace glitchwatch
