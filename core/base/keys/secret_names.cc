#include "base/keys/secret_names.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "base/text/text.h"

namespace glitchwatch {
namespace {

// In lower case, and without digits: "rconPassword2" has "rcon" and "password".
std::vector<std::string> PartsOf(std::string_view name) {
  std::vector<std::string> parts;
  char before = 0;
  for (const char letter : name) {
    if (absl::ascii_isalpha(letter)) {
      if (!absl::ascii_isalpha(before) ||
          (absl::ascii_islower(before) && absl::ascii_isupper(letter)))
        parts.emplace_back();
      parts.back() += absl::ascii_tolower(letter);
    }
    before = letter;
  }
  return parts;
}

}  // namespace

bool NamesASecret(std::string_view name) {
  const std::vector<std::string> parts = PartsOf(name);
  if (parts.empty() || IsOneOf(parts.back(), {"file", "path", "dir", "folder", "url", "stdin"}))
    return false;
  const auto ends_as = [](std::string_view part, std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings, [part](auto ending) { return part.ends_with(ending); });
  };
  return IsOneOf(parts.back(), {"pass", "pw", "pwd", "pin", "key", "auth", "oauth", "psk", "otp",
                                "jwt", "sig", "signature", "ticket", "cookie", "bearer"}) ||
         ends_as(absl::StrJoin(parts, ""),
                 {"apikey", "accesskey", "authkey", "cdkey", "licensekey", "privatekey",
                  "secretkey", "sessionkey", "sessionid", "authcode", "authticket", "rconpass"}) ||
         std::ranges::any_of(parts, [&](const std::string& part) {
           return ends_as(part, {"password", "passwd", "passphrase", "passcode", "secret", "token",
                                 "credential", "credentials", "authorization"});
         });
}

}  // namespace glitchwatch
