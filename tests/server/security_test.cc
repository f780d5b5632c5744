#include "base/keys/token_file.h"
#include "client/client.h"
#include "tests/support/expect.h"
#include "tests/support/frames.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/server.h"

namespace glitchwatch {
namespace {

class SecurityTest : public testing::Test {
 protected:
  // Each signs itself, and so is its own authority.
  void MakeIdentity(const std::string& name, const std::string& host = "IP:127.0.0.1") const {
    const Outcome made =
        Process({FfmpegPath().replace_filename("openssl"), "req", "-x509", "-newkey", "ec",
                 "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=" + name, "-addext",
                 "subjectAltName=" + host, "-keyout", name + ".key", "-out", name + ".crt"},
                folder_.path())
            .Wait();
    ASSERT_EQ(made.status, 0) << made.error;
  }

  static absl::Status Use(const TestServer& server, const ClientOptions& options) {
    const absl::StatusOr<Client> client = Client::Connect(server.address(), options);
    return client.ok() ? client->OpenStream({.reconnect_seconds = 0}, nullptr).status()
                       : client.status();
  }

  const TempFolder folder_;
  ServerOptions options_ = TestServerOptions();
};

TEST_F(SecurityTest, TlsNeedsTrustAndTheRightName) {
  MakeIdentity("server");
  MakeIdentity("other", "DNS:other.invalid");
  options_.security = {.certificate = folder_ / "server.crt", .key = folder_ / "server.key"};
  const TestServer server(options_);
  Must(Use(server, {.authority = folder_ / "server.crt"}));
  EXPECT_TRUE(Fails(Use(server, {}), "agree on TLS"));
  EXPECT_TRUE(Fails(Use(server, {.authority = folder_ / "other.crt"}), "is not trusted"));
  options_.security = {.certificate = folder_ / "other.crt", .key = folder_ / "other.key"};
  EXPECT_TRUE(
      Fails(Use(TestServer(options_), {.authority = folder_ / "other.crt"}), "for another name"));

  options_.security.key = folder_ / "server.key";
  EXPECT_TRUE(Fails(Server::Start(options_), "server.key: is not the key of"));
  options_.security.certificate = folder_ / "server.key";
  EXPECT_TRUE(Fails(Server::Start(options_), "server.key: is not a certificate"));
  options_.security = {.client_authority = folder_ / "server.crt"};
  EXPECT_TRUE(Fails(Server::Start(options_), "needs both"));
}

TEST_F(SecurityTest, MutualTlsNeedsASignedClient) {
  for (const char* name : {"server", "game", "stranger"}) MakeIdentity(name);
  options_.security = {.certificate = folder_ / "server.crt",
                       .key = folder_ / "server.key",
                       .client_authority = folder_ / "game.crt"};
  const TestServer server(options_);
  const auto as = [&](const std::string& name) {
    return ClientOptions{.authority = folder_ / "server.crt",
                         .certificate = folder_ / (name + ".crt"),
                         .key = folder_ / (name + ".key")};
  };
  Must(Use(server, as("game")));
  EXPECT_FALSE(Use(server, as("stranger")).ok());
  EXPECT_FALSE(Use(server, {.authority = folder_ / "server.crt"}).ok());
}

TEST_F(SecurityTest, TokensGuardAllButHealthAndStayOutOfTheLog) {
  options_.security.token_file =
      folder_.Write("tokens", "\xEF\xBB\xBF# farm\r\n first-secret \r\n\r\nsecond-secret");
  const TestServer server(options_);
  for (const char* token : {"first-secret", "second-secret"}) Must(Use(server, {.token = token}));
  for (const char* token : {"", "first-secre", "first-secret2", "#"})
    EXPECT_TRUE(absl::IsUnauthenticated(Use(server, {.token = token})));
  EXPECT_TRUE(Fails(Use(server, {.token = "first-secret\n"}), "must be ASCII"));
  const Client anonymous = Must(Client::Connect(server.address()));
  Must(anonymous.CheckHealth());
  EXPECT_TRUE(absl::IsUnauthenticated(anonymous.ListModels().status()));
  EXPECT_FALSE(Contains(server.Log(), "secre"));

  EXPECT_TRUE(Fails(ReadTokenFile(folder_.Write("none", "# soon\n")), "none: holds no token"));
  EXPECT_TRUE(
      Fails(ReadTokenFile(folder_.Write("two", "a\nb c\n")), "two: line 2 is not one token"));
}

TEST_F(SecurityTest, RefusesToListenBeyondLoopbackUnguarded) {
  options_.listen = "0.0.0.0:0";
  EXPECT_TRUE(Fails(Server::Start(options_), "--allow-unauthenticated"));
  options_ = TestServerOptions();
  options_.metrics = "[::]:0";
  EXPECT_TRUE(Fails(Server::Start(options_), "--allow-open-metrics"));
  for (const char* address : {"127.0.0.1.example:1", "128.0.0.1:1", "[::]:1"})
    EXPECT_FALSE(Must(Address::Parse(address)).IsLocal());
}

TEST_F(SecurityTest, NoTokenLeavesThisMachineWithoutTls) {
  options_.listen = "0.0.0.0:0";
  options_.security.token_file = folder_.Write("tokens", "secret\n");
  EXPECT_TRUE(Fails(Server::Start(options_), "--allow-token-without-tls"));
  // This address is no loopback by name, and yet leads nowhere but to the test's own server.
  const TestServer server(TestServerOptions());
  const std::string beyond = "0.0.0.0" + server.address().substr(server.address().rfind(':'));
  EXPECT_TRUE(Fails(Client::Connect(beyond, {.token = "secret"}), "--allow-token-without-tls"));
}

TEST_F(SecurityTest, ServesOnAUnixSocketThatNoOneElseHas) {
  options_.listen = "unix:" + (folder_ / "a %41?#.sock").string();
  const TestServer server(options_);
  EXPECT_EQ(Names(folder_.path()), std::vector<std::string>{"a %41?#.sock"});
  EXPECT_TRUE(Fails(Server::Start(options_), "it is in use"));
  Must(Use(server, {}));
  options_.listen = "unix:" + folder_.Write("notes", "mine").string();
  EXPECT_TRUE(Fails(Server::Start(options_), "cannot listen"));
  EXPECT_EQ(Contents(folder_ / "notes"), "mine");
}

}  // namespace

}  // namespace glitchwatch
