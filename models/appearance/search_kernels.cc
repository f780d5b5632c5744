#include "models/appearance/search_kernels.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "models/appearance/appearance.h"

// Highway includes this file again for each of these instruction sets.
#define HWY_DISABLED_TARGETS (~(HWY_SSE2 | HWY_AVX2 | HWY_AVX3 | HWY_AVX3_DL | HWY_AVX3_ZEN4))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/appearance/search_kernels.cc"
#include "hwy/foreach_target.h"
// That must come first.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace glitchwatch::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<int32_t, 16> kSums;
constexpr hn::Repartition<int16_t, decltype(kSums)> kPairs;
constexpr size_t kSumLanes = hn::MaxLanes(kSums);
using Sums = hn::Vec<decltype(kSums)>;
using Pairs = hn::Vec<decltype(kPairs)>;

HWY_INLINE Sums AddPairProducts(Pairs a, Pairs b, Sums sum) {
  Sums odd = hn::Zero(kSums);
  const Sums even = hn::ReorderWidenMulAccumulate(kSums, a, b, sum, odd);
  return hn::RearrangeToOddPlusEven(even, odd);
}

// Two vectors of queries against four features.
HWY_INLINE void RaiseByFour(const int16_t* queries, const int16_t* features, Sums (&best)[2]) {
  Sums sums[4][2];
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) sums[i / 2][i % 2] = hn::Zero(kSums);
#pragma GCC unroll 2
  for (size_t k = 0; k < kFeatureLength; k += 2, queries += 2 * kQueryGroup) {
    const Pairs left = hn::LoadU(kPairs, queries);
    const Pairs right = hn::LoadU(kPairs, queries + 2 * kSumLanes);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i) {
      int32_t two = 0;
      std::memcpy(&two, features + i * kFeatureLength + k, sizeof two);
      const Pairs pair = hn::BitCast(kPairs, hn::Set(kSums, two));
      sums[i][0] = AddPairProducts(left, pair, sums[i][0]);
      sums[i][1] = AddPairProducts(right, pair, sums[i][1]);
    }
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) best[i % 2] = hn::Max(best[i % 2], sums[i / 2][i % 2]);
}

}  // namespace

void RaiseHere(const int16_t* queries, std::span<const int8_t> features, std::span<int32_t> best) {
  constexpr size_t kFour = size_t{4} * kFeatureLength;
  std::vector<int16_t> wide((features.size() + kFour - 1) / kFour * kFour);
  std::ranges::copy(features, wide.begin());
  // The last four are filled with repeats.
  for (size_t i = features.size(); i < wide.size(); ++i) wide[i] = wide[i % kFeatureLength];
  for (size_t first = 0; first < best.size(); first += 2 * kSumLanes) {
    const size_t within = first % kQueryGroup;
    const int16_t* some = queries + (first - within) * kFeatureLength + 2 * within;
    Sums most[2] = {hn::LoadU(kSums, &best[first]), hn::LoadU(kSums, &best[first + kSumLanes])};
    for (size_t i = 0; i < wide.size(); i += kFour) RaiseByFour(some, &wide[i], most);
    hn::StoreU(most[0], kSums, &best[first]);
    hn::StoreU(most[1], kSums, &best[first + kSumLanes]);
  }
}

void MultiplyRowsHere(std::span<const int16_t> query, const int8_t* rows,
                      std::span<int32_t> products) {
  const hn::Rebind<int8_t, decltype(kPairs)> bytes;
  for (int32_t& product : products) {
    Sums sum = hn::Zero(kSums);
    for (size_t i = 0; i < query.size(); i += 2 * kSumLanes, rows += 2 * kSumLanes) {
      sum = AddPairProducts(hn::LoadU(kPairs, &query[i]),
                            hn::PromoteTo(kPairs, hn::LoadU(bytes, rows)), sum);
    }
    product = hn::ReduceSum(kSums, sum);
  }
}

}  // namespace glitchwatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glitchwatch {

HWY_EXPORT(RaiseHere);
HWY_EXPORT(MultiplyRowsHere);

void RaiseToBestProducts(const int16_t* queries, std::span<const int8_t> features,
                         std::span<int32_t> best) {
  HWY_DYNAMIC_DISPATCH(RaiseHere)(queries, features, best);
}

void MultiplyRows(std::span<const int16_t> query, const int8_t* rows, std::span<int32_t> products) {
  HWY_DYNAMIC_DISPATCH(MultiplyRowsHere)(query, rows, products);
}

}  // namespace glitchwatch
#endif
