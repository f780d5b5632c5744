// A game in SDL 3 whose every frame depends on its input, its clock and its random numbers. It
// prints the input that it gets. With -DCALLBACKS, SDL runs its loop.
#ifdef CALLBACKS
#define SDL_MAIN_USE_CALLBACKS
#include <SDL3/SDL_main.h>
#endif
#include <SDL3/SDL.h>
#include <stdio.h>

static SDL_Renderer* renderer;
static SDL_Gamepad* pad;
static SDL_FRect player = {100, 100, 40, 40};
static int frames_left = -1;

// NOLINTBEGIN(readability-identifier-naming)

SDL_AppResult SDL_AppInit(void** state, int argc, char** argv) {
  (void)state;
  SDL_Window* window = NULL;
  if (argc > 1) frames_left = SDL_atoi(argv[1]);
  if (!SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMEPAD) ||
      !SDL_CreateWindowAndRenderer("Squares", 320, 240, 0, &window, &renderer)) {
    puts(SDL_GetError());
    return SDL_APP_FAILURE;
  }
  SDL_SetWindowPosition(window, 0, 0);
  SDL_StartTextInput(window);
  printf("renderer %s\n", SDL_GetRendererName(renderer));
  return SDL_APP_CONTINUE;
}

SDL_AppResult SDL_AppEvent(void* state, SDL_Event* event) {
  (void)state;
  const int own = SDL_GetWindowFromEvent(event) == SDL_GetRenderWindow(renderer);
  if (event->type == SDL_EVENT_TEXT_INPUT && own) printf("text %s\n", event->text.text);
  if (event->type == SDL_EVENT_MOUSE_BUTTON_DOWN && own)
    printf("click %g %g\n", event->button.x, event->button.y);
  if (event->type == SDL_EVENT_MOUSE_WHEEL) printf("wheel %g\n", event->wheel.y);
  if (event->type == SDL_EVENT_GAMEPAD_ADDED) pad = SDL_OpenGamepad(event->gdevice.which);
  if (event->type == SDL_EVENT_GAMEPAD_BUTTON_DOWN && event->gbutton.which == SDL_GetGamepadID(pad))
    printf("pad %d %d\n", event->gbutton.button, SDL_GetGamepadAxis(pad, SDL_GAMEPAD_AXIS_LEFTX));
  const int escape = event->type == SDL_EVENT_KEY_DOWN && event->key.key == SDLK_ESCAPE;
  return escape || event->type == SDL_EVENT_QUIT ? SDL_APP_SUCCESS : SDL_APP_CONTINUE;
}

SDL_AppResult SDL_AppIterate(void* state) {
  (void)state;
  if (SDL_GetKeyboardState(NULL)[SDL_SCANCODE_RIGHT]) player.x += 3;
  SDL_FRect squares[] = {player,
                         {0, 0, 20, 20},
                         {(float)(SDL_GetTicksNS() / 10000000 % 300), 200, 20, 20},
                         {(float)(SDL_GetTicks() / 7 % 300), 170, 20, 20},
                         {(float)SDL_rand(300), 10, 8, 8}};
  SDL_GetMouseState(&squares[1].x, &squares[1].y);
  SDL_SetRenderDrawColor(renderer, 30, 60, 200, 255);
  SDL_RenderClear(renderer);
  SDL_SetRenderDrawColor(renderer, 250, 220, 40, 255);
  SDL_RenderFillRects(renderer, squares, SDL_arraysize(squares));
  SDL_RenderPresent(renderer);
  SDL_DelayNS(20000000);
  return --frames_left == 0 ? SDL_APP_SUCCESS : SDL_APP_CONTINUE;
}

void SDL_AppQuit(void* state, SDL_AppResult result) { (void)state, (void)result; }

// NOLINTEND(readability-identifier-naming)

#ifndef CALLBACKS
int main(int argc, char** argv) {
  SDL_AppResult result = SDL_AppInit(NULL, argc, argv);
  while (result == SDL_APP_CONTINUE) {
    SDL_Event event;
    result = SDL_PollEvent(&event) ? SDL_AppEvent(NULL, &event) : SDL_AppIterate(NULL);
  }
  SDL_Quit();
  return result == SDL_APP_FAILURE;
}
#endif
