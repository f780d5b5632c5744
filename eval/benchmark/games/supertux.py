"""SuperTux, a 2D platformer, played by seeded keys from places all along its levels."""

import random
import re
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from benchmark.assets import pictures
from benchmark.game import MENU, Change, Family, Game, Launch, Make, Scene
from benchmark.replay import Key

DATA = Path("/usr/share/games/supertux2")
LEVELS = ["welcome_antarctica", "journey_begins", "entrance_cave"]
PLACES = 8  # To start from, in each level.
WALKER = r"\((?:snowball|smartball|mriceblock|mrbomb|poisonivy|snail)\s[^x]*\(x (\d+)\)\s*\(y (\d+)\)\s*\)"  # noqa: E501
CONFIG = """(supertux-config (locale "en") (pause_on_focusloss #f) (custom_mouse_cursor #f)
  (random_seed {})
  (video (video "opengl20") (vsync #f) (window_width 480) (window_height 360)))"""


def write_level(scene: Scene, path: Path, rng: random.Random) -> None:
    """Tux takes the place of an enemy, which is sure to be on the ground."""
    text = next(DATA.glob(f"levels/world?/{scene.level}.stl")).read_text()
    walkers = sorted(re.finditer(WALKER, text), key=lambda found: int(found[1]))
    if place := scene.seed // len(LEVELS) * 3 % PLACES:
        walker = walkers[len(walkers) * place // PLACES]
        spawn = f'(spawnpoint (name "main") (x {walker[1]}) (y {int(walker[2]) - 32}))'
        text = re.sub(r'(\(spawnpoint\s+\(name )"main"', r'\1"unused"', text)
        text = text.replace(walker[0], spawn)
    bonus = rng.choice(["grow", "fireflower", "fireflower"])
    script = f'(init-script "Tux.add_bonus(\\"{bonus}\\");")'
    path.write_text(re.sub(r"\(sector\s", lambda found: found[0] + script, text, count=1))


def launch(scene: Scene, home: Path) -> Launch:
    rng = random.Random(scene.seed)
    (home / "config").write_text(CONFIG.format(scene.seed % 2**31 + 1))
    command = ["/usr/games/supertux2", "--userdir", str(home), "--datadir", str(DATA)]
    run = Launch([*command, "--disable-sound", "--disable-music"], home, 2 if scene.clip else 1)
    run.replay.date += scene.take  # It seeds the snow and the other particles.
    hold = run.replay.hold
    if scene.level == MENU:
        for frame in range(10, scene.frames, 12):
            hold(rng.choice([Key.UP, Key.DOWN]), frame)
        return run
    write_level(scene, home / "level.stl", rng)
    run.command.append(str(home / "level.stl"))
    run.lead = rng.randint(45, 75) if scene.clip else 0
    hold(Key.SPACE, 15 - run.lead)  # Leaves the level's title card.
    frame = 30 - run.lead
    while frame < scene.frames:
        length = rng.randint(15, 45)
        if not scene.clip and rng.random() < 0.04:
            hold(Key.ESCAPE, frame)
            hold(Key.DOWN, frame + 6)
            hold(Key.ESCAPE, frame + length - 2)
        else:
            way = Key.RIGHT if rng.random() < 0.8 else Key.LEFT
            hold(way, frame, length if way == Key.RIGHT else length // 2)
            for start in range(frame + rng.randint(0, 4), frame + length - 6, rng.randint(12, 17)):
                hold(Key.SPACE, start, rng.randint(4, 9))
                hold(Key.CONTROL, start + 2, rng.choice([1, 1, 10]))
        frame += length + 1
    return run


def images(patterns: str, pick: Callable[[random.Random], pictures.Change]) -> Make:
    """A file in the user's folder takes the place of the game's own."""

    def make(run: Launch, rng: random.Random) -> None:
        change = pick(rng)
        for pattern in rng.choice(patterns.split(" or ")).split():
            for source in DATA.glob(f"images/{pattern}.png"):
                path = run.home / source.relative_to(DATA)
                path.parent.mkdir(parents=True, exist_ok=True)
                change(Image.open(source).convert("RGBA")).save(path, compress_level=1)

    return make


def textures(patterns: str, pick: Callable[[random.Random], pictures.Change]) -> Change:
    return Change(Family.TEXTURE, images(patterns, pick))


def one_of(*names: str) -> Callable[[random.Random], pictures.Change]:
    return lambda rng: pictures.swapped_for(Image.open(DATA / "images" / rng.choice(names)))


GROUND = "tiles/snow/* tiles/darksnow/* tiles/snowmountain/*"
BACKDROP = "background/antarctic/* tiles/background/*"
TUX = "creatures/tux/**/*"
THINGS = "objects/coin/* objects/bonus_block/* tiles/blocks/*"
ENEMIES = "creatures/snowball/* creatures/mr_*/* creatures/*jumpy/*"
KEYS = [(0, 0, 0), (255, 0, 255), (0, 255, 0)]

GAME = Game(
    size=(480, 360),
    packages={"supertux": "/usr/games/supertux2"},
    shims=["mutation.c", "sprites.c"],
    launch=launch,
    levels=LEVELS,
    new_levels=["frosted_fields", "welcome_forest"],
    passing=[
        "blending_wrong",
        "draws_dropped",
        "sprites_flickering",
        "texture_corruption",
        "texture_missing",
        "vertices_bent",
    ],
    lasting={
        "tiles_missing": textures(f"{GROUND} or {THINGS}", pictures.placeholder),
        "tiles_swapped": textures(
            GROUND, one_of("tiles/forest/foresttiles-1.png", "tiles/castle/grey_brick.png")
        ),
        "tiles_blurred": textures(f"{GROUND} {THINGS}", lambda rng: pictures.blurred(16)),
        "tiles_wrong_scale": textures(GROUND, lambda rng: pictures.scaled(rng.choice([0.5, 2]))),
        "background_wrong": textures(
            BACKDROP, one_of("background/misc/oiltux.jpg", "background/forest/nighthills.png")
        ),
        "background_missing": textures(BACKDROP, lambda rng: pictures.gone),
        "transparency": textures(
            f"{TUX} {THINGS} {ENEMIES} or {GROUND}",
            lambda rng: pictures.on_colour(rng.choice(KEYS)),
        ),
        "colours_swapped": textures(
            f"{GROUND} {BACKDROP} or {GROUND} {THINGS}", lambda rng: pictures.red_and_blue_swapped
        ),
        "player_wrong": Change(Family.THING, images(TUX, pictures.placeholder)),
        "player_gone": Change(Family.THING, images(TUX, lambda rng: pictures.gone)),
    },
    intended={
        "new_art": textures(THINGS, pictures.repainted),
        "new_backdrop": textures(BACKDROP, pictures.repainted),
    },
    scene_seconds=25,
)
