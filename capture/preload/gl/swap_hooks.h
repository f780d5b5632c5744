#ifndef GLITCHWATCH_CAPTURE_PRELOAD_GL_SWAP_HOOKS_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_GL_SWAP_HOOKS_H_

// What takes the place of that function of GLX or EGL, or null.
void* gw_gl_hook(const char* name);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_GL_SWAP_HOOKS_H_
