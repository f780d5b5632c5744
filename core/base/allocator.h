#ifndef GLITCHWATCH_BASE_ALLOCATOR_H_
#define GLITCHWATCH_BASE_ALLOCATOR_H_

#include <malloc.h>

#include <algorithm>
#include <thread>

namespace glitchwatch {

// By default each large tensor is mapped afresh, and every page of it faults on first touch.
inline void KeepFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  // And each of gRPC's many threads would keep freed memory of its own. With fewer arenas than
  // cores, they would queue for the arenas' locks.
  mallopt(M_ARENA_MAX, static_cast<int>(std::max(std::thread::hardware_concurrency(), 2U)));
}

}  // namespace glitchwatch

#endif  // GLITCHWATCH_BASE_ALLOCATOR_H_
