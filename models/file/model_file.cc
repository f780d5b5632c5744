#include "models/file/model_file.h"

#include <algorithm>
#include <functional>

#include "base/files/atomic_file.h"
#include "base/files/read_file.h"
#include "base/keys/sha256.h"
#include "base/status.h"
#include "base/text/text.h"
#include "frame/shrink.h"
#include "models/file/appearance_json.h"
#include "models/file/format_2.h"
#include "models/file/layers_json.h"
#include "models/file/pictures_file.h"
#include "models/file/safetensors.h"
#include "models/networks/paper/paper_description.h"
#include "models/networks/v1/v1_description.h"
#include "models/scoring/detectors.h"
#include "models/scoring/evidence.h"
#include "models/scoring/signals.h"
#include "nlohmann/json.hpp"

namespace glitchwatch {

// Files name two fields otherwise than the code does.
// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage): the library looks for
// these.
void to_json(nlohmann::json& json, const SignalScale& scale) {
  json = {{"center", scale.center},
          {"gain", scale.gain},
          {"weight", scale.weight},
          {"handicap", scale.margin_alone}};
}
void from_json(const nlohmann::json& json, SignalScale& scale) {
  scale = {json.at("center"), json.at("gain"), json.at("weight"), json.at("handicap")};
}
void to_json(nlohmann::json& json, const Excuse& excuse) {
  json = {{"embedding", excuse.embedding}, {"views", excuse.thumbnails},
          {"inspector", excuse.inspector}, {"source", excuse.source},
          {"seconds", excuse.seconds},     {"menu", excuse.menu}};
}
void from_json(const nlohmann::json& json, Excuse& excuse) {
  excuse = {json.value("embedding", excuse.embedding), json.value("views", excuse.thumbnails),
            json.value("inspector", excuse.inspector), json.value("source", excuse.source),
            json.value("seconds", excuse.seconds),     json.value("menu", excuse.menu)};
}
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Calibration, seconds, peaks, blank, warm_up, tail)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrainingRecord, seed, steps, frames, preset)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Allowances, longest_seconds, excuses, normal_lines)

namespace {

using Json = nlohmann::json;

constexpr const char* kKeptFootageArray = "memory";

absl::Status TooNew(std::string_view what) {
  return absl::FailedPreconditionError(absl::StrCat("needs a newer glitchwatch: it has ", what));
}

// A flipped bit in the weights would otherwise go unnoticed, and change every score.
std::string Checksum(const Arrays& weights) {
  std::string digests;
  for (const auto& [name, array] : weights) {
    digests += Sha256(
        {reinterpret_cast<const char*>(array.values.data()), array.values.size() * sizeof(float)});
  }
  return Sha256(digests);
}

// Format 1 stored no layers, only the preset, which then stood for one network.
absl::Status UpgradeFormat1(Json& about) {
  Json& network = about.at("network");
  const std::string preset = network.at("preset");
  if (preset != "default" && preset != "paper") return UnknownInModel("network", preset);
  const bool paper = preset == "paper";
  network["architecture"] = InfoOf(paper ? Architecture::kPaper : Architecture::kV1).name;
  network["layers"] =
      LayersToJson(paper ? PaperDescription(about.at("input").at("channels")) : V1Description());
  about.at("training")["preset"] = preset;
  return absl::OkStatus();
}

// Format 2 named no detector. With an appearance, its calibration was of signals that are gone.
void UpgradeFormat2(Json& about) {
  const bool has_views = about.contains("appearance");
  about["detector"] = {{"name", has_views ? "comparator" : "motion"}, {"version", 1}};
  if (has_views) about["calibration"] = about.at("calibration").get<Calibration>();
}

absl::StatusOr<const Detector*> DecodeDetector(const Json& json) {
  const std::string name = json.at("name");
  const int version = json.at("version");
  for (const Detector& detector : DetectorTable()) {
    if (detector.name == name && detector.version == version) return &detector;
  }
  return UnknownInModel("detector", absl::StrCat(name, " ", version));
}

// Each signal's scale lies beside the other fields, under the signal's name.
Json EncodeCalibration(const Calibration& calibration) {
  Json json = calibration;
  for (const auto& [name, scale] : calibration.scales) json[name] = scale;
  return json;
}

absl::StatusOr<Calibration> DecodeCalibration(const Json& json) {
  auto calibration = json.get<Calibration>();
  if (!std::ranges::is_sorted(calibration.peaks, std::greater()))
    return absl::DataLossError("its calibration is damaged");
  const Json other_fields = Calibration();
  for (const auto& [name, scale] : json.items()) {
    if (other_fields.contains(name)) continue;
    if (std::ranges::count(SignalTable(), name, &SignalRule::name) == 0 &&
        std::ranges::count(kSpans, name, &Span::name) == 0)
      return UnknownInModel("signal", name);
    scale.get_to(calibration.scales[name]);
  }
  return calibration;
}

absl::StatusOr<ModelSpec> DecodeSpec(const Json& about) {
  const Json& network = about.at("network");
  const Json& input = about.at("input");
  const std::string name = network.at("architecture");
  const std::optional<Architecture> architecture = ParseArchitecture(name);
  if (!architecture.has_value()) return UnknownInModel("network", name);
  if (input.at("shrink_version") != kShrinkVersion)
    return TooNew("an unknown way to shrink frames");
  GW_ASSIGN_OR_RETURN(LayerList layers, LayersFromJson(network.at("layers")));
  ModelSpec spec = {.architecture = *architecture,
                    .size = {input.at("width"), input.at("height")},
                    .channels = input.at("channels"),
                    .window = network.at("window"),
                    .step = input.at("step"),
                    .frame_rate = input.at("frame_rate"),
                    .layers = std::move(layers)};
  GW_RETURN_IF_ERROR(Validate(spec));
  return spec;
}

absl::Status DecodeDetectorsParts(const Json& about, ByteArrays bulk, Model& model) {
  const bool older = model.format < 3;
  GW_ASSIGN_OR_RETURN(model.gray_calibration, DecodeCalibration(about.at("gray_calibration")));
  if (model.detector->has_views) {
    GW_ASSIGN_OR_RETURN(Appearance appearance,
                        (older ? DecodeAppearanceOfFormat2 : DecodeAppearance)(
                            about.at("appearance"), std::move(bulk)));
    model.appearance = std::make_shared<Appearance>(std::move(appearance));
    if (older) return GiveComparator(model);
  }
  const auto has_scale = [&](const Span& span) {
    const auto scale = model.calibration.scales.find(span.name);
    return scale != model.calibration.scales.end() && scale->second.gain > 0;
  };
  if (std::ranges::all_of(kSpans, has_scale)) return absl::OkStatus();
  return absl::DataLossError("its calibration is damaged");
}

absl::StatusOr<Model> Decode(Json about, std::string_view bytes) {
  const int64_t format = about.at("format");
  if (format > kModelFormat) {
    return TooNew(
        absl::StrCat("model format ", format, ", and this one reads up to ", kModelFormat));
  }
  if (about.at("kind") == "pictures")
    return absl::InvalidArgumentError("holds a model's pictures; give the model beside it");
  if (about.at("kind") != "model") {
    return absl::InvalidArgumentError("is a training checkpoint, not a finished model");
  }
  if (format < 2) GW_RETURN_IF_ERROR(UpgradeFormat1(about));
  if (format < 3) UpgradeFormat2(about);
  GW_ASSIGN_OR_RETURN(const Detector* detector, DecodeDetector(about.at("detector")));
  Model model = {.detector = detector, .format = static_cast<int>(format)};
  GW_ASSIGN_OR_RETURN(model.spec, DecodeSpec(about));
  GW_ASSIGN_OR_RETURN(model.calibration, DecodeCalibration(about.at("calibration")));
  model.calibrated_in_int8 = about.value("calibrated_in_int8", false);
  about.at("training").get_to(model.training);
  model.allowances = about.value("allowances", Allowances());
  model.ancestors = about.value("ancestors", model.ancestors);
  model.shares_pictures = about.value("shares_pictures", false);
  model.absent_pictures = about.value("pictures_checksum", "");
  ByteArrays bulk;
  GW_ASSIGN_OR_RETURN(model.weights, DecodeSafetensorsArrays(bytes, &bulk));
  model.kept_footage = std::move(bulk[kKeptFootageArray]);
  if (about.at("weights_checksum") != Checksum(model.weights)) {
    return absl::DataLossError("its weights are damaged; copy the file again");
  }
  if (model.GivesEvidence())
    GW_RETURN_IF_ERROR(DecodeDetectorsParts(about, std::move(bulk), model));
  model.hash = Sha256(bytes);
  return model;
}

}  // namespace

std::string EncodeModel(const Model& model) {
  const ModelSpec& spec = model.spec;
  Json about = {
      {"kind", "model"},
      {"format", kModelFormat},
      {"detector", {{"name", model.detector->name}, {"version", model.detector->version}}},
      {"network",
       {{"architecture", spec.architecture_info().name},
        {"window", spec.window},
        {"layers", LayersToJson(spec.layers)}}},
      {"input",
       {{"width", spec.size.width},
        {"height", spec.size.height},
        {"channels", spec.channels},
        {"step", spec.step},
        {"frame_rate", spec.frame_rate},
        {"shrink_version", kShrinkVersion}}},
      {"calibration", EncodeCalibration(model.calibration)},
      {"calibrated_in_int8", model.calibrated_in_int8},
      {"training", model.training},
      {"allowances", model.allowances},
      {"shares_pictures", model.shares_pictures},
      {"ancestors", model.ancestors},
      {"weights_checksum", Checksum(model.weights)}};
  ByteArrays bulk;
  if (model.shares_pictures) {
    bulk[kKeptFootageArray] = model.kept_footage;
  } else {
    const std::string pictures = EncodePictures(model);
    about["pictures_checksum"] = pictures.empty() ? model.absent_pictures : Sha256(pictures);
  }
  if (model.appearance != nullptr)
    about["appearance"] = EncodeAppearance(*model.appearance, model.shares_pictures, bulk);
  if (model.GivesEvidence()) about["gray_calibration"] = EncodeCalibration(model.gray_calibration);
  return EncodeSafetensors(about.dump(), model.weights, bulk);
}

absl::StatusOr<Model> DecodeModel(std::string_view bytes) {
  GW_ASSIGN_OR_RETURN(const std::string metadata, DecodeSafetensorsMetadata(bytes));
  try {
    return Decode(Json::parse(metadata), bytes);
  } catch (const Json::exception&) {
    return absl::DataLossError("its description is damaged");
  }
}

absl::Status SaveModel(const Model& model, const std::filesystem::path& path) {
  std::vector<AtomicFile> files;
  const auto add = [&files](const std::filesystem::path& to,
                            std::string_view bytes) -> absl::Status {
    GW_ASSIGN_OR_RETURN(AtomicFile file, AtomicFile::Create(to));
    files.emplace_back(std::move(file)).Write(bytes);
    return absl::OkStatus();
  };
  // The pictures go first, since a server loads both once the model has changed.
  const std::string pictures = model.shares_pictures ? "" : EncodePictures(model);
  if (!pictures.empty()) GW_RETURN_IF_ERROR(add(PicturesPath(path), pictures));
  GW_RETURN_IF_ERROR(add(path, EncodeModel(model)));
  return CommitTogether(files);
}

absl::StatusOr<Model> LoadModel(const std::filesystem::path& path) {
  GW_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, kLargestModelBytes));
  absl::StatusOr<Model> model = DecodeModel(bytes);
  if (!model.ok()) return About(path.string(), model.status());
  model->name = Printable(path.stem().string());  // The protocol carries only UTF-8.
  if (!model->absent_pictures.empty())
    TakePictures(ReadFile(PicturesPath(path), kLargestModelBytes).value_or(""), *model);
  return model;
}

}  // namespace glitchwatch
