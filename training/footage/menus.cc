#include "training/footage/menus.h"

#include <algorithm>
#include <ranges>

namespace glitchwatch {
namespace {

// Two places share a cell or two by chance.
constexpr size_t kFewestMenuCells = 4;
constexpr size_t kPlayShowsOneIn = 100;
constexpr size_t kPlaySamples = 1500;

// Of each still, the cells that play hardly ever shows. With too little play to tell, none.
std::vector<Tracing> WhatPlayLacks(std::span<const Tracing> stills,
                                   std::span<const Image* const> play, const Masks& masks) {
  std::vector<std::map<int, size_t>> showings(stills.size());
  const size_t samples = std::min(play.size(), kPlaySamples);
  for (size_t sample = 0; sample < samples; ++sample) {
    const Tracing frame = MakeTracing(play[sample * play.size() / samples]->View());
    for (size_t i = 0; i < stills.size(); ++i) {
      const Tracing shared = Shared(stills[i], frame);
      for (const int cell : shared | std::views::keys) ++showings[i][cell];
    }
  }
  const std::vector<uint8_t> hidden = masks.Squares({kThumbnailSize});
  std::vector<Tracing> lacked(stills.begin(), stills.end());
  for (size_t i = 0; i < stills.size(); ++i) {
    std::erase_if(lacked[i], [&](const auto& cell) {
      return hidden[cell.first] != 0 || showings[i][cell.first] >= samples / kPlayShowsOneIn;
    });
  }
  return lacked;
}

}  // namespace

std::vector<Tracing> FindMenus(std::span<const Tracing> stills, std::span<const Image* const> play,
                               const Masks& masks) {
  std::vector<Tracing> menus;
  if (stills.size() < 2) return menus;
  const std::vector<Tracing> unusual = WhatPlayLacks(stills, play, masks);
  for (const Tracing& still : unusual) {
    if (std::ranges::any_of(menus, [&](const Tracing& menu) { return Shows(still, menu); }))
      continue;
    // The less of their places that two stills share, the more stills show what they do share.
    Tracing best;
    ptrdiff_t most = 0;
    for (const Tracing& other : unusual) {
      if (&other == &still) continue;
      Tracing menu = Shared(still, other);
      if (menu.size() < kFewestMenuCells) continue;
      const ptrdiff_t count =
          std::ranges::count_if(stills, [&](const Tracing& one) { return Shows(one, menu); });
      if (count < most || (count == most && menu.size() >= best.size())) continue;
      best = std::move(menu);
      most = count;
    }
    if (!best.empty()) menus.push_back(std::move(best));
  }
  return menus;
}

}  // namespace glitchwatch
