#ifndef GLITCHWATCH_DETECT_INSPECTORS_EVIDENCE_UNKNOWN_PLACE_H_
#define GLITCHWATCH_DETECT_INSPECTORS_EVIDENCE_UNKNOWN_PLACE_H_

#include "detect/inspectors/evidence/drift.h"
#include "models/appearance/appearance.h"

namespace glitchwatch {

// Hardly any of the frame is like the nearest clean views, and no plain fault explains why.
bool IsUnknownPlace(const AppearanceScore& score, const DriftReading& drift, const Image& picture);

// It shows much of what clean play nearly always does, or there is no telling.
bool ShowsTheGame(const AppearanceScore& score);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_EVIDENCE_UNKNOWN_PLACE_H_
