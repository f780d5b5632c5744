#ifndef GLITCHWATCH_PROTO_CONVERT_H_
#define GLITCHWATCH_PROTO_CONVERT_H_

#include "absl/status/statusor.h"
#include "frame/frame_stream.h"
#include "frame/image.h"
#include "frame/result.h"
#include "glitchwatch/v1/watch.pb.h"

namespace glitchwatch {

inline constexpr std::string_view kUnshadowedImage = "unshadowed";
inline constexpr std::string_view kColoursImage = "colours";

// Between the plain types and their messages.

v1::Image ToProto(const ImageView& image);
// The view points into the message. Whether its bytes match its size is not checked here.
absl::StatusOr<ImageView> FromProto(const v1::Image& image);

v1::Model ToProto(const ModelInfo& model);
ModelInfo FromProto(const v1::Model& model);

v1::Thresholds ToProto(const Thresholds& thresholds);
Thresholds FromProto(const v1::Thresholds& thresholds);

v1::Score ToProto(const Score& score);
Score FromProto(const v1::Score& score);

v1::Region ToProto(const Region& region);
Region FromProto(const v1::Region& region);

v1::Event ToProto(const Event& event);
Event FromProto(const v1::Event& event);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROTO_CONVERT_H_
