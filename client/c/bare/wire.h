#ifndef GLITCHWATCH_CLIENT_C_BARE_WIRE_H_
#define GLITCHWATCH_CLIENT_C_BARE_WIRE_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace glitchwatch {

// As much of protobuf's wire format as watch.proto needs, for a build without upb.

class WireWriter {
 public:
  WireWriter& Int(int field, int64_t value);
  WireWriter& Double(int field, double value);
  // For bytes, and for a message.
  WireWriter& Bytes(int field, std::string_view bytes);
  WireWriter& Text(int field, std::string_view text);
  // Lines of NAME=VALUE.
  WireWriter& Map(int field, std::string_view lines);

  const std::string& bytes() const { return bytes_; }

 private:
  void Varint(uint64_t value);

  std::string bytes_;
};

// A field that is missing, or lies past damage, reads as zero or empty.
class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : bytes_(bytes) {}

  bool Has(int field) const { return Find(field).found; }
  int64_t Int(int field) const { return static_cast<int64_t>(Find(field).number); }
  double Double(int field) const;
  std::string_view Text(int field) const { return Find(field).bytes; }
  WireReader Message(int field) const { return WireReader(Text(field)); }

 private:
  struct Value {
    bool found = false;
    uint64_t number = 0;
    std::string_view bytes;
  };

  Value Find(int field) const;

  std::string_view bytes_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_C_BARE_WIRE_H_
