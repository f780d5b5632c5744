#ifndef GLITCHWATCH_PROJECT_CHECK_BUILD_IDENTITY_H_
#define GLITCHWATCH_PROJECT_CHECK_BUILD_IDENTITY_H_

#include <string>

#include "frame/result.h"
#include "project/folder/project.h"

namespace glitchwatch {

// Which build is being checked. All but its name may be empty.
struct BuildIdentity {
  std::string name;
  std::string commit;
  std::string branch;
  std::string base;  // The branch that it is judged against.

  // Fills in what is empty from a CI service's variables, from git, or from the time.
  void Complete(const Project& project);

  Context Tags() const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_CHECK_BUILD_IDENTITY_H_
