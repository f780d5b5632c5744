#include "results/report/formats/gaps_json.h"

namespace glitchwatch {

OrderedJson RegionJson(const Region& region) {
  return {{"left", region.left},
          {"top", region.top},
          {"right", region.right},
          {"bottom", region.bottom}};
}

Region RegionFrom(const OrderedJson& json) {
  return {json.at("left"), json.at("top"), json.at("right"), json.at("bottom")};
}

OrderedJson GapsJson(std::span<const Gap> gaps) {
  OrderedJson list = OrderedJson::array();
  for (const Gap& gap : gaps) {
    OrderedJson json = {{"cause", CauseName(gap.cause)}, {"what", gap.what}};
    if (!gap.inspectors.empty()) json["inspectors"] = gap.inspectors;
    if (std::isfinite(gap.from)) json["start_time"] = gap.from;
    if (std::isfinite(gap.to)) json["end_time"] = gap.to;
    if (gap.region != Region()) json["region"] = RegionJson(gap.region);
    list.push_back(std::move(json));
  }
  return list;
}

std::vector<Gap> GapsFrom(const OrderedJson& json) {
  std::vector<Gap> gaps;
  for (const OrderedJson& gap : json) {
    gaps.push_back({ParseCause(gap.at("cause").get<std::string>()).value_or(Gap::Cause::kLost),
                    gap.at("what"), gap.value("inspectors", std::vector<std::string>()),
                    gap.value("start_time", -HUGE_VAL), gap.value("end_time", HUGE_VAL),
                    gap.contains("region") ? RegionFrom(gap.at("region")) : Region()});
  }
  return gaps;
}

}  // namespace glitchwatch
