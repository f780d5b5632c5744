#include "capture/shots/shot_taker.h"

#include "absl/strings/str_cat.h"
#include "media/sources/from_screen.h"

namespace glitchwatch {

void ShotTaker::Begin(std::string name) {
  End();
  name_ = std::move(name);
}

void ShotTaker::Add(const ImageView& screen, double time) {
  last_bytes_.assign(screen.bytes.begin(), screen.bytes.end());
  last_ = screen;
  last_time_ = time;
  last_.bytes = last_bytes_;
  if (!name_.has_value()) return;
  Image frame = FromScreen(screen, kLargestFrameSide);
  if (!settling_.has_value()) {
    settling_.emplace(std::move(frame), time);
  } else if (settling_->Add(std::move(frame), time)) {
    End();
  }
}

void ShotTaker::Finish() {
  if (name_.has_value() && !settling_.has_value() && !last_bytes_.empty())
    Save(FromScreen(last_, kLargestFrameSide), last_time_);
  End();
}

void ShotTaker::Save(const Image& picture, double time) {
  if (const absl::Status saved = folder_->Save(*name_, picture, time); !saved.ok())
    lost_.push_back(absl::StrCat("lost the shot '", *name_, "': ", saved.message()));
  name_.reset();
}

void ShotTaker::End() {
  if (!name_.has_value()) return;
  if (settling_.has_value()) {
    if (!settling_->stood_still())
      notes_.push_back(absl::StrCat("did not stand still for the shot '", *name_, "'"));
    Save(settling_->picture(), settling_->time());
  } else {
    lost_.push_back(absl::StrCat("showed no frame for the shot '", *name_,
                                 "'; stay on its screen for a moment after asking for it"));
  }
  name_.reset();
  settling_.reset();
}

}  // namespace glitchwatch
