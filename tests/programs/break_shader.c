// break_shader KIND <whole.spv >broken.spv: breaks a shader as `mutate` does in a Vulkan game. It
// exits with 1 if the shader has nothing to break so.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "capture/preload/mutate/vulkan/spirv.h"

int main(int argc, char** argv) {
  static uint32_t words[1 << 16];
  const size_t count = fread(words, sizeof *words, sizeof words / sizeof *words, stdin);
  for (int kind = 0; argc == 2 && kind < kGwMutationKinds; ++kind) {
    if (strcmp(kGwNameOfKind[kind], argv[1]) != 0) continue;
    const struct GwShader broken = gw_break_shader((struct GwShader){words, count}, kind, 0);
    if (!broken.words) return 1;
    fwrite(broken.words, sizeof *words, broken.count, stdout);
    free(broken.words);
    return 0;
  }
  return 2;
}
