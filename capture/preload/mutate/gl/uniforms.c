#include "capture/preload/mutate/gl/uniforms.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "capture/preload/mutate/board.h"
#include "capture/preload/mutate/choices.h"
#include "capture/preload/mutate/gl/state.h"

enum { kPrograms = 256, kMostUniforms = 2048, kLongestName = 128 };
// A program's name may come to stand for another, so it is read anew after so many frames.
enum { kFramesKept = 256 };
enum { kWhichWay = 20, kWhichFactor };

struct Uniform {
  uint32_t number;  // Of its name, which is the same in every program and for every light.
  GLenum type;
  GLint location;  // Or -1,
  GLint block;     // and then these say where it is.
  GLint offset;
};

struct GwProgram {
  GLuint name;
  GLint active;
  uint32_t read_at;
  uint32_t met_at;
  int count;
  struct Uniform* uniforms;
};

static int floats_in(GLenum type) {
  if (type == GL_FLOAT) return 1;
  return type >= GL_FLOAT_VEC2 && type <= GL_FLOAT_VEC4 ? (int)(type - GL_FLOAT_VEC2) + 2 : 0;
}

static bool is_switch(GLenum type) { return type == GL_BOOL || type == GL_INT; }

static uint32_t number_of(const char* name) {
  uint32_t number = 0;
  for (; *name; ++name) {
    if (!isdigit((unsigned char)*name)) number = gw_mix(number, (unsigned char)*name);
  }
  return number;
}

static void read_uniforms(struct GwProgram* program) {
  const int most = program->active < kMostUniforms ? program->active : kMostUniforms;
  program->uniforms = calloc((size_t)most + 1, sizeof *program->uniforms);
  for (GLuint i = 0; program->uniforms && i < (GLuint)most; ++i) {
    char name[kLongestName] = "";
    GLint size = 0;
    struct Uniform one = {.block = -1};
    GW_GL(glGetActiveUniform)(program->name, i, sizeof name, NULL, &size, &one.type, name);
    one.number = number_of(name);
    one.location = GW_GL(glGetUniformLocation)(program->name, name);
    if (one.location < 0 && gw_context()->uniform_blocks) {
      GW_GL(glGetActiveUniformsiv)(program->name, 1, &i, GL_UNIFORM_BLOCK_INDEX, &one.block);
      GW_GL(glGetActiveUniformsiv)(program->name, 1, &i, GL_UNIFORM_OFFSET, &one.offset);
    }
    if (one.location >= 0 || one.block >= 0) program->uniforms[program->count++] = one;
  }
}

struct GwProgram* gw_current_program(void) {
  static _Thread_local struct GwProgram* programs;
  const GLuint name = gw_context()->shaders ? gw_gl_integer(GL_CURRENT_PROGRAM) : 0;
  if (name && !programs) programs = calloc(kPrograms, sizeof *programs);
  if (!name || !programs) return NULL;
  struct GwProgram* program = &programs[name % kPrograms];
  GLint active = 0;
  GW_GL(glGetProgramiv)(name, GL_ACTIVE_UNIFORMS, &active);
  const uint32_t frame = gw_frame_number();
  if (program->name != name || program->active != active ||
      frame - program->read_at > kFramesKept) {
    free(program->uniforms);
    *program = (struct GwProgram){name, active, frame, frame - 1};
    read_uniforms(program);
  }
  return program;
}

GLuint gw_program_name(const struct GwProgram* program) { return program ? program->name : 0; }

int gw_sampled_units(const struct GwProgram* program, GLint units[kGwMostUnits]) {
  int count = 0;
  for (int i = 0; i < program->count && count < kGwMostUnits; ++i) {
    const struct Uniform* uniform = &program->uniforms[i];
    if (uniform->type == GL_SAMPLER_2D && uniform->location >= 0)
      GW_GL(glGetUniformiv)(program->name, uniform->location, &units[count++]);
  }
  return count;
}

// A wrong one is far off as a whole, as a distance in other units is, or in each part, as a colour.
static void break_floats(GLfloat* values, int count) {
  static const float kFarOff[] = {0.2F, 0.5F, 2, 30};
  const uint32_t way = gw_choice(kWhichWay, count >= 3 ? 8 : 4);
  for (int i = 0; i < count; ++i) {
    if (gw_mutation()->kind == kGwUniformLost) {
      values[i] = 0;
    } else if (way < 4) {
      values[i] *= kFarOff[way];
    } else if (i < 3) {
      values[i] *= gw_between(kWhichFactor + i, 0.3F, 1.3F);
    }
  }
}

static void set_uniform(const struct GwUniformValue* uniform) {
  const GLint location = uniform->location;
  const int floats = floats_in(uniform->type);
  if (uniform->type == GL_FLOAT_MAT4)
    GW_GL(glUniformMatrix4fv)(location, 1, GL_FALSE, uniform->values);
  if (is_switch(uniform->type)) GW_GL(glUniform1i)(location, (GLint)uniform->values[0]);
  if (floats == 1) GW_GL(glUniform1fv)(location, 1, uniform->values);
  if (floats == 2) GW_GL(glUniform2fv)(location, 1, uniform->values);
  if (floats == 3) GW_GL(glUniform3fv)(location, 1, uniform->values);
  if (floats == 4) GW_GL(glUniform4fv)(location, 1, uniform->values);
}

static void change_own(GLuint program, const struct Uniform* uniform,
                       struct GwUniformChange* change) {
  if (change->count == kGwMostChangedUniforms) return;
  struct GwUniformValue* was = &change->values[change->count++];
  *was = (struct GwUniformValue){uniform->location, uniform->type};
  GW_GL(glGetUniformfv)(program, uniform->location, was->values);
  struct GwUniformValue broken = *was;
  if (uniform->type == GL_FLOAT_MAT4) gw_skew(broken.values);
  if (is_switch(uniform->type)) broken.values[0] = 0;
  break_floats(broken.values, floats_in(uniform->type));
  set_uniform(&broken);
}

static void bind_block(GLint binding, GLuint buffer, GLint start, GLint size) {
  const GLint bound = gw_gl_integer(GL_UNIFORM_BUFFER_BINDING);
  size ? GW_GL(glBindBufferRange)(GL_UNIFORM_BUFFER, binding, buffer, start, size)
       : GW_GL(glBindBufferBase)(GL_UNIFORM_BUFFER, binding, buffer);
  GW_GL(glBindBuffer)(GL_UNIFORM_BUFFER, bound);
}

// Leaves the copy bound for writing. Returns its size.
static GLint copy_block(struct GwUniformChange* change) {
  const GLint reading = gw_gl_integer(GL_COPY_READ_BUFFER_BINDING);
  GW_GL(glBindBuffer)(GL_COPY_READ_BUFFER, change->buffer);
  GLint size = change->size;
  if (!size) GW_GL(glGetBufferParameteriv)(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
  GW_GL(glGenBuffers)(1, &change->copy);
  GW_GL(glBindBuffer)(GL_COPY_WRITE_BUFFER, change->copy);
  GW_GL(glBufferData)(GL_COPY_WRITE_BUFFER, size, NULL, GL_STREAM_DRAW);
  GW_GL(glCopyBufferSubData)(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, change->start, 0, size);
  GW_GL(glBindBuffer)(GL_COPY_READ_BUFFER, reading);
  return size;
}

// Changes all of the block's uniforms that have the number of `first`.
static void change_block(const struct GwProgram* program, const struct Uniform* first,
                         struct GwUniformChange* change) {
  GW_GL(glGetActiveUniformBlockiv)(program->name, first->block, GL_UNIFORM_BLOCK_BINDING,
                                   &change->binding);
  GW_GL(glGetIntegeri_v)(GL_UNIFORM_BUFFER_BINDING, change->binding, &change->buffer);
  GW_GL(glGetIntegeri_v)(GL_UNIFORM_BUFFER_START, change->binding, &change->start);
  GW_GL(glGetIntegeri_v)(GL_UNIFORM_BUFFER_SIZE, change->binding, &change->size);
  if (!change->buffer) return;
  const GLint writing = gw_gl_integer(GL_COPY_WRITE_BUFFER_BINDING);
  const GLint size = copy_block(change);
  char* bytes =
      GW_GL(glMapBufferRange)(GL_COPY_WRITE_BUFFER, 0, size, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
  for (const struct Uniform* one = first; bytes && one < program->uniforms + program->count;
       ++one) {
    const int words = is_switch(one->type) ? 1 : floats_in(one->type);
    if (one->number != first->number || one->block != first->block ||
        one->offset + 4 * words > size)
      continue;
    if (is_switch(one->type)) memset(bytes + one->offset, 0, 4);
    break_floats((GLfloat*)(bytes + one->offset), floats_in(one->type));
  }
  if (bytes) GW_GL(glUnmapBuffer)(GL_COPY_WRITE_BUFFER);
  GW_GL(glBindBuffer)(GL_COPY_WRITE_BUFFER, writing);
  bind_block(change->binding, change->copy, 0, 0);
}

void gw_change_uniforms(struct GwProgram* program, struct GwUniformChange* change) {
  const bool is_met = program->met_at == gw_frame_number();
  if (is_met && kGwSortOfKind[gw_mutation()->kind] != kGwUniform) return;
  program->met_at = gw_frame_number();
  for (int i = 0; i < program->count; ++i) {
    const struct Uniform* uniform = &program->uniforms[i];
    if (!floats_in(uniform->type) && !is_switch(uniform->type)) continue;
    if (!gw_meet(kGwUniform, uniform->number)) continue;
    if (uniform->location >= 0) {
      change_own(program->name, uniform, change);
    } else if (!change->copy) {
      change_block(program, uniform, change);
    }
  }
}

bool gw_skew_matrix(const struct GwProgram* program, struct GwUniformChange* change) {
  for (int i = 0; program && i < program->count; ++i) {
    const struct Uniform* uniform = &program->uniforms[i];
    if (uniform->type == GL_FLOAT_MAT4 && uniform->location >= 0)
      change_own(program->name, uniform, change);
  }
  return change->count > 0;
}

void gw_restore_uniforms(const struct GwUniformChange* change) {
  for (int i = 0; i < change->count; ++i) set_uniform(&change->values[i]);
  if (!change->copy) return;
  bind_block(change->binding, change->buffer, change->start, change->size);
  GW_GL(glDeleteBuffers)(1, &change->copy);
}
