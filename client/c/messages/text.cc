#include "client/c/messages/text.h"

#include <algorithm>
#include <locale>

namespace glitchwatch {

size_t Utf8Length(std::string_view text) {
  using Utf8 = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  const auto* bytes = reinterpret_cast<const char8_t*>(text.data());
  std::mbstate_t state = {};
  return std::use_facet<Utf8>(std::locale::classic())
      .length(state, bytes, bytes + text.size(), text.size());
}

std::string AsUtf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const size_t length = Utf8Length(text);
    valid += length > 0 ? text.substr(0, length) : "?";
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return valid;
}

std::vector<std::pair<std::string, std::string>> NamedValues(std::string_view lines) {
  std::vector<std::pair<std::string, std::string>> values;
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find_first_of("\r\n"));
    lines.remove_prefix(std::min(lines.size(), line.size() + 1));
    const size_t equals = line.find('=');
    if (equals != std::string_view::npos)
      values.emplace_back(AsUtf8(line.substr(0, equals)), AsUtf8(line.substr(equals + 1)));
  }
  return values;
}

void CopyText(std::string_view text, std::span<char> to) {
  size_t length = std::min(text.size(), to.size() - 1);
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  *std::copy_n(text.begin(), length, to.begin()) = '\0';
}

}  // namespace glitchwatch
