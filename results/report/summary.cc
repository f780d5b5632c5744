#include "results/report/summary.h"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace glitchwatch {

bool HasChanged(const InputSummary& input) {
  return std::ranges::any_of(input.events, [](const Event& event) {
    return event.inspector == kBaselineInspector || event.inspector == kDriftInspector;
  });
}

bool IsFlaky(const InputSummary& input) {
  return std::ranges::count(input.events, KeptEvent::Status::kFlaky, &KeptEvent::status) > 0;
}

std::string Summary::NumberOf(const KeptEvent& event) const {
  const int number = numbered_by_history ? event.bug : event.id;
  return number == 0 ? "" : absl::StrCat(number);
}

std::string Summary::Label(const KeptEvent& event) const {
  if (!numbered_by_history) return absl::StrCat("#", event.id);
  return event.bug == 0 ? "Test" : absl::StrCat("Bug ", event.bug);
}

int64_t Summary::CountEvents() const {
  int64_t events = 0;
  for (const InputSummary& input : inputs) events += std::ssize(input.events);
  return events;
}

int64_t Summary::CountErrors() const {
  return std::ranges::count_if(inputs,
                               [](const InputSummary& input) { return !input.status.ok(); });
}

int64_t Summary::CountFrames() const {
  int64_t frames = 0;
  for (const InputSummary& input : inputs) frames += input.frames;
  return frames;
}

std::vector<Summary::Listed> Summary::WorstFirst() const {
  std::vector<Listed> all;
  for (const InputSummary& input : inputs) {
    for (const KeptEvent& event : input.events) all.push_back({&input, &event});
  }
  std::ranges::stable_sort(all, std::greater(), [](const Listed& one) {
    return std::pair(one.event->fails, one.event->severity);
  });
  return all;
}

std::vector<std::vector<Summary::Listed>> Summary::Bugs() const {
  std::vector<std::vector<Listed>> bugs;
  std::map<int, size_t> places;
  for (const Listed& listed : WorstFirst()) {
    // One that has no number is no bug's, and stands alone.
    const size_t place = listed.event->bug == 0
                             ? bugs.size()
                             : places.try_emplace(listed.event->bug, bugs.size()).first->second;
    (place < bugs.size() ? bugs[place] : bugs.emplace_back()).push_back(listed);
  }
  return bugs;
}

std::string Describe(const Context& context) {
  return absl::StrJoin(context, ", ", absl::PairFormatter("="));
}

std::string InputSummary::Title() const {
  const auto machine = tags.find("machine");
  return absl::StrCat(input, machine == tags.end() ? "" : " on " + machine->second,
                      telling_tags.empty() ? "" : absl::StrCat(" [", Describe(telling_tags), "]"));
}

std::string_view StatusName(KeptEvent::Status status) {
  constexpr std::array<std::string_view, 7> kNames = {"new",     "known",     "minor",   "flaky",
                                                      "on_base", "not_a_bug", "intended"};
  return kNames[static_cast<size_t>(status)];
}

}  // namespace glitchwatch
