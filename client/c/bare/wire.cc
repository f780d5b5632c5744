#include "client/c/bare/wire.h"

#include <bit>

#include "client/c/messages/text.h"

namespace glitchwatch {
namespace {

enum WireType : uint8_t { kVarint = 0, kEightBytes = 1, kCounted = 2, kFourBytes = 5 };

uint64_t TakeVarint(std::string_view& bytes) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) break;
  }
  return value;
}

}  // namespace

void WireWriter::Varint(uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
  bytes_ += static_cast<char>(value);
}

WireWriter& WireWriter::Int(int field, int64_t value) {
  Varint(field << 3 | kVarint);
  Varint(value);
  return *this;
}

WireWriter& WireWriter::Double(int field, double value) {
  Varint(field << 3 | kEightBytes);
  for (int shift = 0; shift < 64; shift += 8)
    bytes_ += static_cast<char>(std::bit_cast<uint64_t>(value) >> shift);
  return *this;
}

WireWriter& WireWriter::Bytes(int field, std::string_view bytes) {
  Varint(field << 3 | kCounted);
  Varint(bytes.size());
  bytes_ += bytes;
  return *this;
}

WireWriter& WireWriter::Text(int field, std::string_view text) {
  return Bytes(field, AsUtf8(text));
}

WireWriter& WireWriter::Map(int field, std::string_view lines) {
  for (const auto& [name, value] : NamedValues(lines))
    Bytes(field, WireWriter().Bytes(1, name).Bytes(2, value).bytes());
  return *this;
}

double WireReader::Double(int field) const { return std::bit_cast<double>(Find(field).number); }

WireReader::Value WireReader::Find(int field) const {
  for (std::string_view rest = bytes_; !rest.empty();) {
    const uint64_t key = TakeVarint(rest);
    const uint64_t type = key & 7;
    Value value = {true, type == kVarint || type == kCounted ? TakeVarint(rest) : 0};
    const uint64_t length =
        type == kCounted ? value.number : (type == kEightBytes ? 8 : (type == kFourBytes ? 4 : 0));
    if (length > rest.size()) break;
    value.bytes = rest.substr(0, length);
    rest.remove_prefix(length);
    for (size_t i = 0; type == kEightBytes && i < 8; ++i)
      value.number |= uint64_t{static_cast<uint8_t>(value.bytes[i])} << 8 * i;
    if (key >> 3 == static_cast<uint64_t>(field)) return value;
  }
  return {};
}

}  // namespace glitchwatch
