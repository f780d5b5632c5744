// A player for dsda-doom. It shoots what it sees, and otherwise walks to where it has been least.
// It wins the level at the frame in REC_WIN_AT.
#include "doom_bot.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "harness.h"

// The names and layouts of dsda-doom 0.25. Lengths are 16.16 fixed point, and a whole turn is 2^32.
typedef struct {
  char before[36];
  unsigned flags;
  short special;
} Line;
typedef struct {
  int fraction, is_line;
  const Line* line;
} Crossing;
typedef struct {
  int is_release, key, unused[2];
} KeyEvent;
extern int viewx, viewy, viewz, gamestate, menuactive, openbottom, openrange;
extern unsigned viewangle;
extern void *players[], *linetarget;  // A player begins with a pointer to its body.
int P_PathTraverse(int x1, int y1, int x2, int y2, int flags, int (*visit)(Crossing*));
void P_LineOpening(const Line* line);
int P_AimLineAttack(void* body, unsigned angle, int distance, uint64_t mask);
void D_PostEvent(KeyEvent* event);
void G_ExitLevel(int position);

enum { kUnit = 1 << 16, kDegree = 11930465, kSight = 384, kCell = 64, kCells = 256 };
enum { kEyes = 41, kStep = 28, kBody = 56, kReach = 60 };  // A step is 24, and the eyes bob.
enum { kLinesOnly = 1, kBlocks = 1, kDoor = 1, kFastDoor = 117, kControlKey = 0x9D };

static float visits[kCells][kCells];
static unsigned heading;
static int ground, clear_fraction, at_door;

static double radians(unsigned angle) { return angle * (M_PI / 2147483648.); }

static float* visits_ahead(unsigned angle, double distance) {
  const double x = (double)viewx / kUnit + distance * cos(radians(angle));
  const double y = (double)viewy / kUnit + distance * sin(radians(angle));
  return &visits[(int)floor(x / kCell) & (kCells - 1)][(int)floor(y / kCell) & (kCells - 1)];
}

static int cross(Crossing* crossing) {
  const Line* line = crossing->line;
  P_LineOpening(line);
  const int door = line->special == kDoor || line->special == kFastDoor;
  at_door |= door && openrange == 0 && crossing->fraction < kUnit / kSight * kReach;
  if (!(line->flags & kBlocks) && (door || openrange >= kBody * kUnit) &&
      openbottom - ground <= kStep * kUnit) {
    ground = openbottom;
    return 1;
  }
  if (crossing->fraction < clear_fraction) clear_fraction = crossing->fraction;
  return 0;
}

// How far both shoulders can go.
static double room(unsigned angle) {
  const double x = cos(radians(angle)) * kUnit, y = sin(radians(angle)) * kUnit;
  clear_fraction = kUnit;
  for (int side = -14; side <= 14; side += 28) {
    const int from_x = viewx - side * y, from_y = viewy + side * x;
    ground = viewz - kEyes * kUnit;
    P_PathTraverse(from_x, from_y, from_x + kSight * x, from_y + kSight * y, kLinesOnly, cross);
  }
  return (double)kSight * clear_fraction / kUnit;
}

static unsigned choose_heading(int stuck) {
  double best = -1;
  unsigned found = heading;
  for (int turn = -180; turn < 180; turn += 10) {
    const unsigned angle = heading + (unsigned)turn * kDegree;
    const double far = room(angle);
    double worth = 0;
    for (int step = 24; step < far; step += 24) worth += 1 / (1 + *visits_ahead(angle, step) / 8);
    worth *= between(0.8f, 1, seed + turn, frame);
    worth *= stuck ? between(0, abs(turn), seed, frame + turn) : 1.7 + cos(turn * M_PI / 180);
    if (worth > best) best = worth, found = angle;
  }
  return found;
}

static int aim(void) {
  for (int i = 0; i < 25; ++i) {
    const unsigned angle = viewangle + (unsigned)((i + 1) / 2 * (i % 2 ? 4 : -4)) * kDegree;
    P_AimLineAttack(players[0], angle, 600 * kUnit, 0);
    if (linetarget) return heading = angle, 1;
  }
  return 0;
}

static void steer(int playing, int fighting) {
  static const int kKeys[] = {'e', 'q', 'w', kControlKey, ' '};
  static int held[5];
  const int off = (int)(heading - viewangle) / kDegree;
  at_door = 0;
  if (playing) room(viewangle);
  const int wanted[] = {
      off > 4, off < -4, !fighting && abs(off) < 40, fighting && abs(off) < 8,
      frame % 90 == 0 ||
          (at_door && frame % 4 == 0)};  // Opens doors, and begins again after a death.
  for (int i = 0; i < 5; ++i) {
    const int down = playing && wanted[i];
    // The game forgets what is held when it loads a level.
    if (down || held[i]) D_PostEvent(&(KeyEvent){!down, kKeys[i]});
    held[i] = down;
  }
}

void play_frame(void) {
  static int last_x, last_y, pause;
  const int camera[] = {viewx, viewy, viewz, (int)viewangle};
  note_state(camera, sizeof camera);
  if (gamestate != 0 || menuactive || !players[0]) return steer(0, 0);
  const char* win_at = getenv("REC_WIN_AT");
  if (win_at && frame == atoi(win_at)) G_ExitLevel(0);

  *visits_ahead(0, 0) += 1;
  const int fighting = (frame + 900) % 150 < 110 && aim();  // Some things cannot be hit.
  int stuck = 0;
  if (frame % 30 == 0) {
    stuck = !fighting && pause <= 8 && abs((int)(heading - viewangle) / kDegree) < 20 &&
            hypot(viewx - last_x, viewy - last_y) < 16 * kUnit;
    last_x = viewx, last_y = viewy;
  }
  if (stuck) *visits_ahead(heading, 40) += 100, *visits_ahead(heading, 100) += 100;
  if (stuck || (!fighting && --pause <= 0)) {
    heading = choose_heading(stuck);
    pause = stuck ? 40 : 8;
  }
  steer(1, fighting);
}
