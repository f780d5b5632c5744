#include "training/colour/drift_norms.h"

#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "detect/inspectors/evidence/drift.h"
#include "models/appearance/appearance_judge.h"
#include "models/appearance/departure_gauge.h"
#include "opencv2/core.hpp"
#include "training/colour/fixtures.h"
#include "training/colour/in_parallel.h"
#include "training/flaws/other_captures.h"

namespace glitchwatch::norms {

// How much another capture counts beside clean play's own differences: what it does to one run of
// pictures, and to all of them.
constexpr double kRunShiftWeight = 10;
constexpr double kMeanShiftWeight = 1000;
// Each part of the footage is judged with a whitening that was fitted to the others.
constexpr size_t kFolds = 4;
constexpr double kLevelMargin = 1.15;
constexpr double kLeastLevel = 0.5;

struct Sample {
  Departure departure;
  double seconds = 0;
};

absl::StatusOr<std::vector<Traits>> MeansOfRuns(const ColourNetwork& network,
                                                std::span<const Image* const> pictures,
                                                size_t length) {
  std::vector<Traits> means(pictures.size() / length);
  for (size_t run = 0; run < means.size(); ++run) {
    GW_ASSIGN_OR_RETURN(const auto readings, network.Read(pictures.subspan(run * length, length)));
    for (const PatchReading& reading : readings) {
      const Traits pooled = PooledTraits(reading.traits);
      for (size_t i = 0; i < kTraitCount; ++i)
        means[run][i] += pooled[i] / static_cast<float>(length);
    }
  }
  return means;
}

void StoreTraits(std::span<const PatchReading* const> views, Norms& norms) {
  for (const PatchReading* view : views) {
    for (const Traits& zone : view->traits) {
      for (size_t i = 0; i < kTraitCount; ++i)
        norms.steps[i] = std::max({norms.steps[i], std::sqrt(zone[i]) / 255, 1e-6F});
    }
  }
  for (const PatchReading* view : views) {
    for (const Traits& zone : view->traits) {
      for (size_t i = 0; i < kTraitCount; ++i)
        norms.view_traits.push_back(
            static_cast<char>(std::lround(std::sqrt(zone[i]) / norms.steps[i])));
    }
  }
}

cv::Mat AsRows(std::span<const Traits> rows) {
  return {static_cast<int>(rows.size()), kTraitCount, CV_32F, const_cast<Traits*>(rows.data())};
}

cv::Mat MeanSquare(const cv::Mat& rows) {
  cv::Mat square;
  cv::mulTransposed(rows, square, /*aTa=*/true, cv::noArray(), 1.0 / rows.rows, CV_64F);
  return square;
}

cv::Mat SpreadOfCaptures(const CaptureShifts& shifts) {
  cv::Mat spread = cv::Mat::zeros(kTraitCount, kTraitCount, CV_64F);
  for (const std::vector<Traits>& runs : shifts) {
    cv::Mat mean;
    cv::reduce(AsRows(runs), mean, 0, cv::REDUCE_AVG);
    spread += kRunShiftWeight * MeanSquare(AsRows(runs)) + kMeanShiftWeight * MeanSquare(mean);
  }
  return spread / std::max(1.0, static_cast<double>(shifts.size()));
}

std::vector<Traits> FitTraitWhitening(std::span<const Traits> differences,
                                      const cv::Mat& of_captures) {
  cv::Mat spread = MeanSquare(AsRows(differences));
  // Directions in which nothing varies are not blown up.
  spread += cv::Mat::diag(0.02 * spread.diag() + 0.001 * cv::mean(spread.diag())[0] + 1e-9);
  cv::Mat variances;
  cv::Mat directions;
  cv::eigen(spread + of_captures, variances, directions);
  cv::pow(variances, -0.5, variances);
  cv::Mat map;
  cv::Mat(directions.t() * cv::Mat::diag(variances)).convertTo(map, CV_32F);

  const cv::Mat white = AsRows(differences) * map;
  std::vector<double> sizes(white.rows);
  for (int i = 0; i < white.rows; ++i) sizes[i] = cv::norm(white.row(i)) / std::sqrt(kTraitCount);
  // Of frames that differ at all: a game may rest for most of its time.
  std::erase_if(sizes, [top = std::ranges::max(sizes)](double size) { return size < top / 100; });
  std::ranges::sort(sizes);
  std::vector<Traits> rows(kTraitCount);
  cv::Mat(map / std::max(sizes[sizes.size() / 2], 1e-3)).copyTo(AsRows(rows));
  return rows;
}

// `samples` point to `norms`.
void FitLevels(std::span<const Sample> samples, const cv::Mat& of_captures, Norms& norms) {
  const auto whitening_without = [&](size_t fold) {
    std::vector<Traits> differences;
    for (size_t i = 0; i < samples.size(); ++i) {
      if (i * kFolds / samples.size() != fold) differences.push_back(samples[i].departure.traits);
    }
    return FitTraitWhitening(differences, of_captures);
  };
  double largest = 0;
  std::vector<double> layouts;
  std::array<double, kMostFixtures> losses = {};
  Drift drift = {};
  for (size_t i = 0; i < samples.size(); ++i) {
    const size_t fold = i * kFolds / samples.size();
    if (i == 0 || fold != (i - 1) * kFolds / samples.size()) {
      norms.whitening = whitening_without(fold);
      drift.mean = {};
    }
    drift.Add(samples[i].departure, samples[i].seconds);
    largest = std::max(largest, drift.Size());
    layouts.push_back(drift.Layout());
    std::ranges::transform(losses, drift.losses, losses.begin(), std::ranges::max);
  }
  norms.whitening = whitening_without(kFolds);
  norms.level = static_cast<float>(std::max(kLevelMargin * largest, kLeastLevel));
  std::ranges::sort(layouts);
  norms.known_layout = static_cast<float>(layouts[layouts.size() * 80 / 100]);
  norms.strange_layout = static_cast<float>(layouts[layouts.size() * 97 / 100]);
  for (size_t i = 0; i < norms.fixtures.size(); ++i)
    norms.fixtures[i].level = static_cast<float>(1.7 * losses[i] + 0.27);
}

}  // namespace glitchwatch::norms

namespace glitchwatch {

absl::StatusOr<CaptureShifts> MeasureCaptureShifts(const ColourNetwork& network,
                                                   std::span<const std::vector<const Image*>> runs,
                                                   int threads) {
  if (runs.empty()) return CaptureShifts();
  const size_t length = runs.front().size();
  std::vector<const Image*> pictures;
  for (const auto& run : runs) pictures.insert(pictures.end(), run.begin(), run.end());
  GW_ASSIGN_OR_RETURN(const std::vector<Traits> before,
                      norms::MeansOfRuns(network, pictures, length));
  CaptureShifts shifts(OtherCaptureCount());
  GW_RETURN_IF_ERROR(InParallel(shifts.size(), threads, [&](size_t number) -> absl::Status {
    GW_ASSIGN_OR_RETURN(const std::vector<Image> changed,
                        OtherCapture(static_cast<int>(number), pictures));
    std::vector<const Image*> pointers;
    pointers.reserve(changed.size());
    for (const Image& picture : changed) pointers.push_back(&picture);
    GW_ASSIGN_OR_RETURN(shifts[number], norms::MeansOfRuns(network, pointers, length));
    norms::AsRows(shifts[number]) -= norms::AsRows(before);
    return absl::OkStatus();
  }));
  return shifts;
}

void FitNorms(std::span<const PatchReading* const> views, std::span<const MatchedMoment> moments,
              const CaptureShifts& shifts, std::span<const Region> masks, Appearance& appearance) {
  Norms& norms = appearance.norms.emplace(Norms{.level = 1});
  norms::StoreTraits(views, norms);
  const std::vector<uint8_t> ignored = IgnoredPatches(appearance.Patches(), masks);
  norms.fixtures = FindFixtures(views, appearance, ignored);

  const DepartureGauge gauge(appearance, ignored);
  std::vector<norms::Sample> samples;
  double seconds = 0;
  for (const MatchedMoment& moment : moments) {
    std::optional<Departure> departure = gauge.Measure(*moment.reading, moment.views);
    if (!departure.has_value()) continue;
    departure->zones = std::vector<Traits>();  // Only heat maps need them.
    samples.push_back({*std::move(departure), moment.seconds});
    seconds += moment.seconds;
  }
  if (seconds < kLeastSecondsForNorms) return appearance.norms.reset();
  norms::FitLevels(samples, norms::SpreadOfCaptures(shifts), norms);
}

}  // namespace glitchwatch
