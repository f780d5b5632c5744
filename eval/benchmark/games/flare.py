"""Flare, an isometric role-playing game. Seeded keys walk, fight and open its panels."""

import random
import re
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from benchmark.assets import fonts, pictures
from benchmark.game import MENU, Change, Family, Game, Launch, Make, Scene, any_of, edit
from benchmark.replay import Key

ENGINE = "/usr/games/flare"
MODS = Path("/usr/share/games/flare/mods")
CORE, CAMPAIGN = MODS / "fantasycore", MODS / "empyrean_campaign"
SETTINGS = """fullscreen=0\nresolution_w=640\nresolution_h=480\nvsync=0\nmax_fps=30\nrenderer=sdl
texture_filter=0\nhardware_cursor=1\nenable_joystick=0\nmouse_move=0\nmouse_aim=0\nlanguage={}
setup_language=1\nsetup_mousemove=1\nmove_type_dimissed=1\n"""
SAVE = """name=Ada\npermadeath=0\noption=male,head_short,images/portraits/male01.png\nclass=Brute,
xp=40000\nbuild=6,1,2,6\nequipped_quantity=1,1,1,1,1,1\nequipped=4,5,6,7,8,11\npowers=7
actionbar=1,0,0,0,0,0,0,0,0,0,1,7\nspawn=maps/{}.txt,{},{}\nengine_version=1.14\n"""
WAYS = [(Key.W,), (Key.W, Key.D), (Key.D,), (Key.S, Key.D), (Key.S,), (Key.S, Key.A), (Key.A,)]


def open_ground(level: str) -> list[tuple[int, int]]:
    """The tiles that have no obstacle within two steps."""
    text = (CAMPAIGN / f"maps/{level}.txt").read_text()
    rows = re.findall(r"type=collision\ndata=\n([\d,\n]+)", text)[0].split()
    free = {(x, y) for y, row in enumerate(rows) for x, v in enumerate(row.split(",")) if v == "0"}
    steps = [(x, y) for x in range(-2, 3) for y in range(-2, 3)]
    return sorted(at for at in free if all((at[0] + x, at[1] + y) in free for x, y in steps))


def launch(scene: Scene, home: Path) -> Launch:
    rng = random.Random(scene.seed)
    (home / ".config/flare").mkdir(parents=True)
    language = ("en", "ru", "el")[scene.seed % 3]
    (home / ".config/flare/settings.txt").write_text(SETTINGS.format(language))
    command = [ENGINE, "--no-audio", "--mods=fantasycore,empyrean_campaign"]
    run = Launch(command, home, 2 if scene.clip else 1, lead=10)  # Its logic keeps pace by itself.
    if scene.level == MENU:
        return run
    slot = home / ".local/share/flare/saves/empyrean/1"
    slot.mkdir(parents=True)
    (slot / "avatar.txt").write_text(
        SAVE.format(scene.level, *rng.choice(open_ground(scene.level)))
    )
    run.command.append("--load-slot=1")
    frame = 0
    while frame < scene.frames:
        length = rng.randint(12, 30)
        if rng.random() < 0.2 or frame == 0:
            panel = rng.choice([Key.C, Key.C, Key.I, Key.L])
            run.replay.hold(panel, frame)
            run.replay.hold(panel, frame + 2 * length)
        for _ in range(2):
            for key in rng.choice(WAYS):
                run.replay.hold(key, frame + 1, length - 2)
            frame += length + 1
    return run


def images(patterns: str, pick: Callable[[random.Random], pictures.Change]) -> Make:
    def make(run: Launch, rng: random.Random) -> None:
        change = pick(rng)
        for pattern in patterns.split():
            for source in CORE.glob(f"images/{pattern}.png"):
                image = change(Image.open(source).convert("RGBA"))
                image.save(run.replace(source), compress_level=1)

    return make


def lose_glyphs(run: Launch, rng: random.Random) -> None:
    for font in sorted(MODS.glob("*/fonts/LiberationSans-*.ttf")):
        fonts.lose_glyphs(font, run.replace(font), rng)


GROUND = "tilesets/tileset_grassland tilesets/tileset_cave"
CHARACTERS = "avatar/male/* enemies/zombie enemies/goblin enemies/skeleton* enemies/antlion*"
PANELS = "menus/character menus/inventory menus/log menus/minimap"

GAME = Game(
    size=(640, 480),
    packages={"flare-game": str(CAMPAIGN), "flare-engine": ENGINE},
    launch=launch,
    levels=["river_trail", "perdition_mines"],
    new_levels=["stormrock_pass", "fort_amir"],
    passing=["texture_missing", "transparency"],
    lasting={
        "texture_missing": Change(Family.TEXTURE, images(PANELS, pictures.placeholder)),
        "tiles_blurred": Change(Family.TEXTURE, images(GROUND, lambda rng: pictures.blurred(6))),
        "colours_swapped": Change(
            Family.TEXTURE, images(GROUND, lambda rng: pictures.red_and_blue_swapped)
        ),
        "transparency": Change(
            Family.TEXTURE, images(GROUND, lambda rng: pictures.on_colour((0, 0, 0)))
        ),
        "characters_gone": Change(Family.THING, images(CHARACTERS, lambda rng: pictures.gone)),
        "hud_gone": Change(
            Family.HUD,
            any_of(
                images("menus/bar_*", lambda rng: pictures.gone),
                images("menus/actionbar_trim menus/slot_empty", lambda rng: pictures.gone),
            ),
        ),
        "hud_moved": Change(
            Family.HUD, edit(CORE / "menus/hp.txt", "\npos=0,0,", "\npos=140,60,", "\npos=-60,0,")
        ),
        "glyphs_missing": Change(Family.TEXT, lose_glyphs),
        "text_overflows": Change(
            Family.TEXT, edit(CORE / "engine/font_settings.txt", ".ttf,14,", ".ttf,22,")
        ),
    },
    intended={"new_art": Change(Family.TEXTURE, images(PANELS, pictures.repainted))},
    encoding=("-preset", "superfast", "-crf", "25"),
)
