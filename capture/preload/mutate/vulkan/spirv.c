#include "capture/preload/mutate/vulkan/spirv.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// From the specification of SPIR-V. An instruction's first word holds its length and its opcode.
enum { kHeaderWords = 5, kBoundWord = 3 };
enum {
  kOpTypeFloat = 22,
  kOpTypeVector = 23,
  kOpConstant = 43,
  kOpConstantComposite = 44,
  kOpVectorShuffle = 79,
  kOpImageSampleImplicitLod = 87,
};
enum { kBiasOperand = 1, kPlainSampleWords = 5, kShuffleWords = 9 };
enum { kOneBits = 0x3F800000, kSixBits = 0x40C00000 };

struct Rewriter {
  struct GwShader out;
  uint32_t next_id;
  uint32_t float_type, colour_type;
  uint32_t magenta, bias;
  bool changed;
};

static void emit(struct Rewriter* rewriter, const uint32_t* words, size_t count) {
  memcpy(rewriter->out.words + rewriter->out.count, words, count * sizeof *words);
  rewriter->out.count += count;
}

static uint32_t head(uint32_t length, uint32_t opcode) { return length << 16 | opcode; }

static uint32_t emit_float(struct Rewriter* rewriter, uint32_t bits) {
  const uint32_t id = rewriter->next_id++;
  emit(rewriter, (uint32_t[]){head(4, kOpConstant), rewriter->float_type, id, bits}, 4);
  return id;
}

static void emit_constants(struct Rewriter* rewriter) {
  const uint32_t zero = emit_float(rewriter, 0);
  const uint32_t one = emit_float(rewriter, kOneBits);
  rewriter->bias = emit_float(rewriter, kSixBits);
  rewriter->magenta = rewriter->next_id++;
  emit(rewriter,
       (uint32_t[]){head(7, kOpConstantComposite), rewriter->colour_type, rewriter->magenta, one,
                    zero, one, one},
       7);
}

// A sample is its head, its type, its result, the image, the coordinate, and any other operands.
static void emit_sample(struct Rewriter* rewriter, const uint32_t* sample, uint32_t length,
                        enum GwMutationKind kind) {
  // Which parts the result takes: 0 to 3 are the sample's, and 4 to 7 magenta's.
  static const uint32_t kParts[kGwMutationKinds][4] = {[kGwTextureMissing] = {4, 5, 6, 3},
                                                       [kGwTextureTinted] = {2, 0, 1, 3},
                                                       [kGwTextureOpaque] = {0, 1, 2, 7}};
  uint32_t* copy = rewriter->out.words + rewriter->out.count;
  emit(rewriter, sample, length);
  if (kind != kGwTextureBlurred) {
    copy[2] = rewriter->next_id++;
    emit(rewriter,
         (uint32_t[]){head(kShuffleWords, kOpVectorShuffle), sample[1], sample[2], copy[2],
                      rewriter->magenta},
         5);
    emit(rewriter, kParts[kind], 4);
    rewriter->changed = true;
  } else if (length == kPlainSampleWords) {
    copy[0] = head(length + 2, kOpImageSampleImplicitLod);
    emit(rewriter, (uint32_t[]){kBiasOperand, rewriter->bias}, 2);
    rewriter->changed = true;
  }
}

static void rewrite(struct Rewriter* rewriter, const uint32_t* words, uint32_t length,
                    enum GwMutationKind kind) {
  const uint32_t opcode = words[0] & 0xFFFF;
  if (opcode == kOpImageSampleImplicitLod && length >= kPlainSampleWords &&
      words[1] == rewriter->colour_type) {
    emit_sample(rewriter, words, length, kind);
    return;
  }
  emit(rewriter, words, length);
  if (opcode == kOpTypeFloat && length == 3 && words[2] == 32) rewriter->float_type = words[1];
  if (opcode == kOpTypeVector && length == 4 && words[2] == rewriter->float_type && words[3] == 4 &&
      !rewriter->colour_type) {
    rewriter->colour_type = words[1];
    emit_constants(rewriter);
  }
}

struct GwShader gw_break_samples(struct GwShader shader, enum GwMutationKind kind) {
  enum { kWordsOfConstants = 19 };
  if (shader.count <= kHeaderWords) return (struct GwShader){0};
  // No instruction grows to more than three times its length.
  struct Rewriter rewriter = {{malloc((3 * shader.count + kWordsOfConstants) * sizeof(uint32_t))},
                              shader.words[kBoundWord]};
  if (!rewriter.out.words) return rewriter.out;
  emit(&rewriter, shader.words, kHeaderWords);
  size_t at = kHeaderWords;
  for (uint32_t length; at < shader.count; at += length) {
    length = shader.words[at] >> 16;
    if (length == 0 || at + length > shader.count) break;
    rewrite(&rewriter, shader.words + at, length, kind);
  }
  rewriter.out.words[kBoundWord] = rewriter.next_id;
  if (rewriter.changed && at == shader.count) return rewriter.out;
  free(rewriter.out.words);
  return (struct GwShader){0};
}
