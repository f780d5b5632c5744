#include "detect/log/log_line.h"

#include "detect/log/hide_secrets.h"
#include "gtest/gtest.h"

namespace glitchwatch {
namespace {

TEST(LogLine, KnowsAnErrorByItsWords) {
  for (const char* line :
       {"ERROR: load: Condition \"!f\" is true.",
        "LogStreaming: Error: Couldn't find file for package",
        "NullReferenceException: Object reference not set",
        "WARNING: R_FindImageFile could not find 'a.tga'", "\x1B[1;31mERROR\x1B[0m here",
        "0:12(3): error: syntax", "ERROR: 0:12: 'x' : undeclared", "Load failed.", "10 errors",
        "0 errors, but the upload failed", "caf\xE9: file not found"})
    EXPECT_TRUE(SaysError(line)) << line;
  for (const char* line :
       {"Loaded textures/error.png", "loading missing_texture.png", "Compiled with 0 errors",
        "errors: 0, warnings: 2", "No errors.", "GL_KHR_no_error GL_ARB_robustness",
        "the terror of the deep", "Warning: vsync is off"})
    EXPECT_FALSE(SaysError(line)) << line;
}

TEST(LogLine, HasOneTemplateFromRunToRun) {
  for (const auto& [a, b] : std::initializer_list<std::pair<const char*, const char*>>{
           {"[2026.03.01-10.00.07:123][  0]Error: x", "[2026.11.23-02.14.59:004][512]Error: x"},
           {"Mon Mar  2 9:01:02 AM error", "Tue Nov 24 11:41:00 PM error"},
           {"error at 0x7ffe12ab after 1 frame, 0.5s",
            "error at 0xdeadbeef after 12 frames, -30ms"},
           {"cannot open /tmp/a8Xk/world/map.db", "cannot open C:\\Users\\qa\\world\\map.db"},
           {"lost 550e8400-e29b-41d4-a716-446655440000",
            "lost f81d4fae-beef-11d0-a765-00a0c91e6bf6"},
           {"cannot write save_2026-03-01_10-00.dat", "cannot write save_2026-11-23_02-14.dat"},
           {"error (image.cpp:212) for Enemy12", "error (image.cpp:230) for Enemy7"}})
    EXPECT_EQ(LineTemplate(a), LineTemplate(b));
  EXPECT_NE(LineTemplate("cannot load art/wall2.png"), LineTemplate("cannot load art/wall3.png"));
  EXPECT_NE(LineTemplate("cannot load 'стена.png'"), LineTemplate("cannot load 'пол.png'"));
  EXPECT_NE(LineTemplate("no key MENU_START"), LineTemplate("no key MENU_QUIT"));
}

TEST(LogLine, NamesTheFileAndNotTheCodeThatMissedIt) {
  EXPECT_EQ(FileNamedIn("[WARN] video/texture.cpp:212 Couldn't load 'images/tux.png'."), "tux.png");
  EXPECT_EQ(FileNamedIn("failed after 1.5 s in Player.Update()"), "");
}

TEST(LogLine, LosesItsSecretsAndNothingElse) {
  for (const char* line :
       {"GET /login?user=qa&access_token=s3cr3t99&x=1", R"({"apiKey": "s3cr3t99 x"})",
        "password: s3cr3t99", "Authorization: Bearer s3cr3t99", "authorization: Basic s3cr3t99",
        "wss://qa:s3cr3t99@host/", "game --password s3cr3t99", "bad token s3cr3t99",
        "sent eyJhbGciOiJIUzI1NiJ9.s3cr3t99.abc"}) {
    EXPECT_EQ(HideSecrets(line).find("s3cr3t"), std::string::npos) << line;
    EXPECT_EQ(HideSecrets(HideSecrets(line)), HideSecrets(line));
  }
  for (const char* line : {"Missing key: MENU_START", "Invalid password for qa",
                           "http://host:80/a@2x.png", "token_file=/etc/t"})
    EXPECT_EQ(HideSecrets(line), line);
}

}  // namespace
}  // namespace glitchwatch
