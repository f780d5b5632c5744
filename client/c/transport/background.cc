#include "client/c/transport/background.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <thread>
#include <utility>

namespace glitchwatch {
namespace {

void KeepLibraryLoaded() {
  static const char kInside = 0;
#ifdef _WIN32
  HMODULE self = nullptr;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     &kInside, &self);
#else
  if (Dl_info self; dladdr(&kInside, &self) != 0)
    dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
#endif
}

}  // namespace

void RunInBackground(std::function<void()> work) {
  KeepLibraryLoaded();
  std::thread(std::move(work)).detach();
}

}  // namespace glitchwatch
