#include "capture/mutate/chooser.h"

#include <array>
#include <cmath>
#include <vector>

namespace glitchwatch {
namespace {

// Of the textures or meshes that are broken together.
constexpr std::array<uint32_t, 6> kThingsInARow = {1, 1, 1, 3, 8, 24};

// Draws one of those that it is offered, each by its weight.
template <typename T>
struct WeightedDraw {
  void Offer(const T& one, float weight, Random& random) {
    total += weight;
    if (weight > 0 && random.Uniform(0, total) <= weight) drawn = one;
  }

  std::optional<T> drawn;
  float total = 0;
};

}  // namespace

std::string_view KindName(const GwMutation& mutation) { return kGwNameOfKind[mutation.kind]; }

float MutationChooser::WeightOf(int32_t kind, const GwThing& thing) const {
  if (banned_.contains({kind, thing.number})) return 0;
  const auto tries_in = [&thing](const std::map<Target, Tries>& all, int32_t key) {
    const auto found = all.find({key, thing.number});
    return found != all.end() ? found->second : Tries();
  };
  const float hope = tries_in(of_things_, thing.sort).Hope();
  const Tries tries = tries_in(of_mutations_, kind);
  return hope * hope * tries.Hope() / std::sqrt(1 + tries.shown);
}

std::optional<GwMutation> MutationChooser::Choose(std::span<const GwThing> things) {
  WeightedDraw<Target> of_all;
  for (int32_t kind = kGwNoMutation + 1; kind < kGwMutationKinds; ++kind) {
    WeightedDraw<Target> of_kind;
    for (const GwThing& thing : things) {
      if (thing.sort == kGwSortOfKind[kind])
        of_kind.Offer({kind, thing.number}, WeightOf(kind, thing), random_);
    }
    // A game has far more uniforms than passes, and each kind is to have its turn.
    if (of_kind.drawn.has_value())
      of_all.Offer(*of_kind.drawn, std::sqrt(of_kind.total * of_kinds_[kind].Hope()), random_);
  }
  if (!of_all.drawn.has_value()) return std::nullopt;
  const auto [kind, number] = *of_all.drawn;
  const GwMutation one = {kind, number, 1, static_cast<uint32_t>(random_.Bits())};
  GwMutation many = one;
  if (kGwSortOfKind[kind] == kGwTexture || kGwSortOfKind[kind] == kGwMesh)
    many.count = kThingsInARow[random_.Bits() % kThingsInARow.size()];
  return IsBanned(many) ? one : many;
}

void MutationChooser::Learn(const GwMutation& mutation, bool showed) {
  for (Tries* tries : {&of_things_[{kGwSortOfKind[mutation.kind], mutation.first}],
                       &of_mutations_[{mutation.kind, mutation.first}], &of_kinds_[mutation.kind]})
    ++(showed ? tries->shown : tries->unseen);
}

void MutationChooser::Ban(const GwMutation& mutation) {
  for (uint32_t i = 0; i < mutation.count; ++i) banned_.emplace(mutation.kind, mutation.first + i);
}

bool MutationChooser::IsBanned(const GwMutation& mutation) const {
  for (uint32_t i = 0; i < mutation.count; ++i) {
    if (banned_.contains({mutation.kind, mutation.first + i})) return true;
  }
  return false;
}

}  // namespace glitchwatch
