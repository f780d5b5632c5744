#include "capture/preload/mutate/vulkan/spirv.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// From the specification of SPIR-V. An instruction's first word holds its length and its opcode.
enum { kHeaderWords = 5, kBoundWord = 3 };
enum {
  kOpTypeFloat = 22,
  kOpTypeVector = 23,
  kOpTypeImage = 25,
  kOpTypeSampledImage = 27,
  kOpTypePointer = 32,
  kOpConstant = 43,
  kOpConstantComposite = 44,
  kOpFunction = 54,
  kOpVariable = 59,
  kOpLoad = 61,
  kOpStore = 62,
  kOpCopyMemory = 63,
  kOpAccessChain = 65,
  kOpInBoundsAccessChain = 66,
  kOpDecorate = 71,
  kOpVectorShuffle = 79,
  kOpImageSampleImplicitLod = 87,
  kOpFAdd = 129,
  kOpFSub = 131,
  kOpFMul = 133,
};
enum { kTextureStorage = 0, kUniformStorage = 2, kOutputStorage = 3, kPushConstantStorage = 9 };
enum { kLocationDecoration = 30 };
enum { kBiasOperand = 1, kPlainSampleWords = 5, kShuffleWords = 9, kSampledWord = 7 };
enum { kQuarterBits = 0x3E800000, kOneBits = 0x3F800000, kSixBits = 0x40C00000 };

// What is known of one of the shader's ids.
struct Id {
  bool is_of_floats;  // It is the type of a float, or of a vector of them.
  uint32_t type;      // If it is a value of such a type.
  bool has_location;
  bool points_at_four;  // It is a pointer to a vector of four floats, or the type of one.
  enum { kAtOther, kAtUniform, kAtBuiltInOutput } points;
  bool is_binding;  // It is a variable that the game binds a texture or a sampler to.
  // It is the type of a texture that is only read. The first binding of it that a function loads:
  bool is_of_textures;
  uint32_t first_binding, loaded_in;
};

struct Rewriter {
  struct GwShader out;
  enum GwMutationKind kind;
  struct Id* ids;
  uint32_t id_count, next_id;
  uint32_t function;  // The one that is being copied.
  uint32_t float_type, colour_type;
  uint32_t magenta, bias, shift;
  uint32_t readings, broken_reading;  // Of uniforms.
  bool changed;
};

// The first stands for any that is out of range, and is no id of a valid shader.
static struct Id* about(const struct Rewriter* rewriter, uint32_t id) {
  return &rewriter->ids[id < rewriter->id_count ? id : 0];
}

// Returns the copy.
static uint32_t* emit(struct Rewriter* rewriter, const uint32_t* words, size_t count) {
  uint32_t* copy = rewriter->out.words + rewriter->out.count;
  rewriter->out.count += count;
  return memcpy(copy, words, count * sizeof *words);
}

static uint32_t head(uint32_t length, uint32_t opcode) { return length << 16 | opcode; }

static uint32_t emit_float(struct Rewriter* rewriter, uint32_t bits) {
  const uint32_t id = rewriter->next_id++;
  emit(rewriter, (uint32_t[]){head(4, kOpConstant), rewriter->float_type, id, bits}, 4);
  return id;
}

static uint32_t emit_vector(struct Rewriter* rewriter, const uint32_t parts[4]) {
  const uint32_t id = rewriter->next_id++;
  emit(rewriter, (uint32_t[]){head(7, kOpConstantComposite), rewriter->colour_type, id}, 3);
  emit(rewriter, parts, 4);
  return id;
}

static void emit_constants(struct Rewriter* rewriter) {
  const uint32_t zero = emit_float(rewriter, 0);
  const uint32_t quarter = emit_float(rewriter, kQuarterBits);
  const uint32_t one = emit_float(rewriter, kOneBits);
  rewriter->bias = emit_float(rewriter, kSixBits);
  rewriter->magenta = emit_vector(rewriter, (uint32_t[]){one, zero, one, one});
  rewriter->shift = emit_vector(rewriter, (uint32_t[]){quarter, quarter, zero, zero});
}

// A sample is its head, its type, its result, the image, the coordinate, and any other operands.
static void emit_recoloured(struct Rewriter* rewriter, const uint32_t* sample, uint32_t length) {
  // Which parts the result takes: 0 to 3 are the sample's, and 4 to 7 magenta's.
  static const uint32_t kParts[kGwMutationKinds][4] = {[kGwTextureMissing] = {4, 5, 6, 3},
                                                       [kGwTextureTinted] = {2, 0, 1, 3},
                                                       [kGwTextureOpaque] = {0, 1, 2, 7}};
  const uint32_t colour = emit(rewriter, sample, length)[2] = rewriter->next_id++;
  emit(rewriter,
       (uint32_t[]){head(kShuffleWords, kOpVectorShuffle), sample[1], sample[2], colour,
                    rewriter->magenta},
       5);
  emit(rewriter, kParts[rewriter->kind], 4);
}

static void emit_blurred(struct Rewriter* rewriter, const uint32_t* sample) {
  emit(rewriter, sample, kPlainSampleWords)[0] =
      head(kPlainSampleWords + 2, kOpImageSampleImplicitLod);
  emit(rewriter, (uint32_t[]){kBiasOperand, rewriter->bias}, 2);
}

// The coordinate is doubled, which rescales the texture, or squared, which garbles it.
static void emit_misplaced(struct Rewriter* rewriter, const uint32_t* sample, uint32_t length) {
  const uint32_t opcode = rewriter->kind == kGwTextureRescaled ? kOpFAdd : kOpFMul;
  const uint32_t wrong = rewriter->next_id++;
  emit(rewriter,
       (uint32_t[]){head(5, opcode), about(rewriter, sample[4])->type, wrong, sample[4], sample[4]},
       5);
  emit(rewriter, sample, length)[4] = wrong;
}

// Each of these four emits a broken form of the instruction, or else nothing.
static bool break_sample(struct Rewriter* rewriter, const uint32_t* words, uint32_t length) {
  if ((words[0] & 0xFFFF) != kOpImageSampleImplicitLod || length < kPlainSampleWords ||
      words[1] != rewriter->colour_type)
    return false;
  if (rewriter->kind == kGwTextureBlurred) {
    if (length != kPlainSampleWords) return false;
    emit_blurred(rewriter, words);
  } else if (rewriter->kind == kGwTextureRescaled || rewriter->kind == kGwTextureGarbled) {
    if (!about(rewriter, words[4])->type) return false;
    emit_misplaced(rewriter, words, length);
  } else {
    emit_recoloured(rewriter, words, length);
  }
  return true;
}

// A load is its head, its type, its result, and the pointer. Only a texture that the same function
// reads is sure to be bound.
static bool break_binding(struct Rewriter* rewriter, const uint32_t* words, uint32_t length) {
  if ((words[0] & 0xFFFF) != kOpLoad || length < 4 || !about(rewriter, words[3])->is_binding)
    return false;
  struct Id* type = about(rewriter, words[1]);
  if (type->loaded_in != rewriter->function) type->first_binding = words[3];
  type->loaded_in = rewriter->function;
  if (!type->is_of_textures || type->first_binding == words[3]) return false;
  emit(rewriter, words, length)[3] = type->first_binding;
  return true;
}

// Matrices are left alone: without one, the thing is merely gone.
static bool break_reading(struct Rewriter* rewriter, const uint32_t* words, uint32_t length) {
  if ((words[0] & 0xFFFF) != kOpLoad || length < 4 || !about(rewriter, words[1])->is_of_floats ||
      about(rewriter, words[3])->points != kAtUniform ||
      rewriter->readings++ != rewriter->broken_reading)
    return false;
  const uint32_t value = emit(rewriter, words, length)[2] = rewriter->next_id++;
  const uint32_t opcode = rewriter->kind == kGwUniformLost ? kOpFSub : kOpFAdd;
  emit(rewriter, (uint32_t[]){head(5, opcode), words[1], words[2], value, value}, 5);
  return true;
}

// A store or a copy is its head, where it writes, and what. Of what a vertex shader puts out, only
// the position is a built-in vector of four.
static bool break_position(struct Rewriter* rewriter, const uint32_t* words, uint32_t length) {
  const uint32_t opcode = words[0] & 0xFFFF;
  if ((opcode != kOpStore && opcode != kOpCopyMemory) || length < 3 ||
      about(rewriter, words[1])->points != kAtBuiltInOutput ||
      !about(rewriter, words[1])->points_at_four)
    return false;
  const uint32_t type = rewriter->colour_type;
  const uint32_t position = rewriter->next_id++;
  const uint32_t moved = rewriter->next_id++;
  emit(rewriter, words, length);
  emit(rewriter, (uint32_t[]){head(4, kOpLoad), type, position, words[1]}, 4);
  emit(rewriter, (uint32_t[]){head(5, kOpFAdd), type, moved, position, rewriter->shift}, 5);
  emit(rewriter, (uint32_t[]){head(3, kOpStore), words[1], moved}, 3);
  return true;
}

static bool break_instruction(struct Rewriter* rewriter, const uint32_t* words, uint32_t length) {
  switch (kGwSortOfKind[rewriter->kind]) {
    case kGwUniform:
      return break_reading(rewriter, words, length);
    case kGwOverlay:
      return break_position(rewriter, words, length);
    default:
      if (rewriter->kind == kGwTextureSwapped) return break_binding(rewriter, words, length);
      return break_sample(rewriter, words, length);
  }
}

// A variable is its head, its type, its result and its storage. A chain has its base there.
static void note_pointer(struct Rewriter* rewriter, const uint32_t* words) {
  struct Id* pointer = about(rewriter, words[2]);
  pointer->points_at_four = about(rewriter, words[1])->points_at_four;
  if ((words[0] & 0xFFFF) != kOpVariable) {
    pointer->points = about(rewriter, words[3])->points;
  } else if (words[3] == kTextureStorage) {
    pointer->is_binding = true;
  } else if (words[3] == kUniformStorage || words[3] == kPushConstantStorage) {
    pointer->points = kAtUniform;
  } else if (words[3] == kOutputStorage && !pointer->has_location) {
    pointer->points = kAtBuiltInOutput;
  }
}

// Once a type is declared, it comes first only in an instruction whose result is of that type.
static void note_ids(struct Rewriter* rewriter, const uint32_t* words, uint32_t length) {
  const uint32_t opcode = words[0] & 0xFFFF;
  if (length >= 3 && about(rewriter, words[1])->is_of_floats)
    about(rewriter, words[2])->type = words[1];
  if (opcode == kOpTypeFloat && length == 3 && words[2] == 32) {
    rewriter->float_type = words[1];
    about(rewriter, words[1])->is_of_floats = true;
  }
  if ((opcode == kOpTypeSampledImage && length == 3) ||
      (opcode == kOpTypeImage && length > kSampledWord && words[kSampledWord] == 1))
    about(rewriter, words[1])->is_of_textures = true;
  if (length < 4) return;
  if (opcode == kOpFunction) rewriter->function = words[2];
  if (opcode == kOpTypeVector && words[2] == rewriter->float_type) {
    about(rewriter, words[1])->is_of_floats = true;
    if (words[3] == 4 && !rewriter->colour_type) {
      rewriter->colour_type = words[1];
      emit_constants(rewriter);
    }
  }
  if (opcode == kOpDecorate && words[2] == kLocationDecoration)
    about(rewriter, words[1])->has_location = true;
  if (opcode == kOpTypePointer)
    about(rewriter, words[1])->points_at_four = words[3] == rewriter->colour_type;
  if (opcode == kOpVariable || opcode == kOpAccessChain || opcode == kOpInBoundsAccessChain)
    note_pointer(rewriter, words);
}

static void rewrite(struct Rewriter* rewriter, struct GwShader shader) {
  emit(rewriter, shader.words, kHeaderWords);
  size_t at = kHeaderWords;
  for (uint32_t length; at < shader.count; at += length) {
    const uint32_t* words = shader.words + at;
    length = words[0] >> 16;
    if (length == 0 || at + length > shader.count) break;
    const bool broken = break_instruction(rewriter, words, length);
    if (!broken) emit(rewriter, words, length);
    rewriter->changed |= broken;
    note_ids(rewriter, words, length);
  }
  rewriter->out.words[kBoundWord] = rewriter->next_id;
  rewriter->changed &= at == shader.count;
}

// Its words are null unless it has changed.
static struct Rewriter rewritten(struct GwShader shader, enum GwMutationKind kind,
                                 uint32_t broken_reading) {
  enum { kWordsOfConstants = 30 };
  const uint32_t bound = shader.words[kBoundWord];
  // No instruction grows to more than five times its length.
  struct Rewriter rewriter = {{malloc((5 * shader.count + kWordsOfConstants) * sizeof(uint32_t))},
                              kind,
                              calloc((size_t)bound + 1, sizeof(struct Id)),
                              bound,
                              bound,
                              .broken_reading = broken_reading};
  if (rewriter.out.words && rewriter.ids) rewrite(&rewriter, shader);
  free(rewriter.ids);
  if (rewriter.changed) return (struct Rewriter){rewriter.out};
  free(rewriter.out.words);
  return (struct Rewriter){.readings = rewriter.readings};
}

struct GwShader gw_break_shader(struct GwShader shader, enum GwMutationKind kind, uint32_t choice) {
  if (shader.count <= kHeaderWords) return (struct GwShader){0};
  // With no reading to break, it only counts them.
  const struct Rewriter first = rewritten(shader, kind, UINT32_MAX);
  return first.readings ? rewritten(shader, kind, choice % first.readings).out : first.out;
}
