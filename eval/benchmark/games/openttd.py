"""OpenTTD, which is mostly windows and text. Seeded keys open them over a map that scrolls."""

import random
import re
import shutil
import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmark.assets import fonts, texts
from benchmark.assets.language_pack import read_strings, write_strings
from benchmark.game import MENU, Change, Family, Game, Launch, Scene, edit
from benchmark.replay import Key

ENGINE = "/usr/games/openttd"
DATA = Path("/usr/share/games/openttd")
LANGUAGES = "english", "russian", "greek"
CONFIG = """[misc]
language = {language}.lng
small_font = {home}/font.ttf
medium_font = {home}/font.ttf
large_font = {home}/font.ttf
small_size = 9
medium_size = 12
large_size = 16
small_aa = true
medium_aa = true
large_aa = true
gui_scale = 100
video_vsync = false
transparency_options = 0
invisibility_options = 0
display_opt = SHOW_TOWN_NAMES|SHOW_STATION_NAMES|SHOW_SIGNS|FULL_ANIMATION|FULL_DETAIL
[gui]
refresh_rate = 30
autosave = off
toolbar_pos = 1
statusbar_pos = 1
hover_delay_ms = 0
[game_creation]
landscape = {level}
map_x = 6
map_y = 7
starting_year = 1980
[difficulty]
number_towns = 3
industry_density = 5
quantity_sea_lakes = 0
"""
# They open the options, the map, and the lists of towns, subsidies, money, the company and so on.
WINDOWS = Key.F2, Key.F4, Key.F5, Key.F6, Key.F8, Key.F9, Key.F10, Key.F11, Key.F12
# A colour's code, and then words with nothing to fill in.
PLAIN_LINE = re.compile(rb"(\xee..)?([^\xee\0-\x1f]{4,})", re.DOTALL)


def launch(scene: Scene, home: Path) -> Launch:
    rng = random.Random(scene.seed)
    shutil.copyfile(fonts.SANS, home / "font.ttf")
    level = "temperate" if scene.level == MENU else scene.level
    config = CONFIG.format(language=LANGUAGES[scene.seed % 3], home=home, level=level)
    (home / "openttd.cfg").write_text(config)
    command = [ENGINE, "-c", str(home / "openttd.cfg"), *"-x -r 640x360 -s null -m null".split()]
    command += "-v sdl-opengl:no_threads -b 32bpp-sse4".split()
    # It refuses a renderer with the name of one in software, and takes any font that it can find.
    (home / "fonts.conf").write_text("<fontconfig/>")
    environment = {"force_gl_renderer": "Mesa", "FONTCONFIG_FILE": str(home / "fonts.conf")}
    run = Launch(command, home, 2, environment, lead=10)
    if scene.level == MENU:
        return run
    run.command += ["-g", "-G", str(scene.seed)]
    frame = -5
    while frame < scene.frames:
        run.replay.hold(Key.DELETE, frame)  # Closes every window.
        for index, key in enumerate(rng.sample(WINDOWS, 3)):
            run.replay.hold(key, frame + 1 + index * rng.randint(10, 20))
        way = rng.choice([(Key.LEFT, Key.RIGHT), (Key.UP, Key.DOWN)])[:: rng.choice([1, -1])]
        for key, start in zip(way, (rng.randint(5, 20), rng.randint(35, 50)), strict=True):
            run.replay.hold(key, frame + start, rng.randint(3, 8))
        frame += rng.randint(60, 75)
    return run


def rewritten(rewrite: Callable[[bytes, bytes], bytes]) -> Change:
    """Of half of the plain lines. `rewrite` is given each, and the English for it."""

    def make(run: Launch, rng: random.Random) -> None:
        language = re.findall(r"language = (.*)", (run.home / "openttd.cfg").read_text())[0]
        pack, lines = DATA / "lang" / language, []
        english = read_strings(DATA / "lang/english.lng")
        for line, source in zip(read_strings(pack), english, strict=True):
            own, first = PLAIN_LINE.fullmatch(line), PLAIN_LINE.fullmatch(source)
            if own and first and rng.random() < 0.5:
                lines.append((own[1] or b"") + rewrite(own[2], first[2]))
            else:
                lines.append(line)
        write_strings(run.replace(pack), pack, lines)

    return Change(Family.TEXT, make)


def key_for(line: bytes, english: bytes) -> bytes:
    return b"_".join([b"STR", *re.findall(rb"\w+", english.upper())[:3]])


def mojibake(line: bytes, english: bytes) -> bytes:
    return f"«{line.decode()}»".encode().decode("cp1252", "replace").encode()


def lose_sprites(run: Launch, rng: random.Random) -> None:
    """A set of graphics puts a checker in place of the trees or the water."""
    first, count = rng.choice([(1576, 434), (4061, 9)])
    width, height = 32, 32
    y, x = np.indices((height, width))
    pixels = np.where((x // 8 + y // 8) % 2, 174, 1).astype(np.uint8).tobytes()
    runs = b"".join(bytes([64]) + pixels[at : at + 64] for at in range(0, len(pixels), 64))
    picture = struct.pack("<HBBHhh", len(pixels) + 8, 1, height, width, -16, -16) + runs

    def action(data: bytes) -> bytes:
        return struct.pack("<HB", len(data), 0xFF) + data

    sprites = [action(b"\x08\x07GWB\x01Lost\0\0")]
    for number in range(first, first + count):
        sprites += [action(struct.pack("<BBBH", 0x0A, 1, 1, number)), picture]
    whole = action(struct.pack("<I", len(sprites))) + b"".join(sprites) + bytes(6)
    (run.home / "newgrf").mkdir()
    (run.home / "newgrf/lost.grf").write_bytes(whole)
    run.edit(run.home / "openttd.cfg", "[gui]", "[newgrf-static]\nlost.grf =\n[gui]")


GAME = Game(
    size=(640, 360),
    packages={"openttd": ENGINE, "openttd-opengfx": str(DATA / "baseset/opengfx")},
    launch=launch,
    levels=["temperate", "arctic"],
    new_levels=["tropic", "toyland"],
    passing=["texture_missing", "glyphs_missing"],
    lasting={
        "texture_missing": Change(Family.TEXTURE, lose_sprites),
        "transparency": Change(
            Family.TEXTURE, edit("openttd.cfg", "parency_options = 0", "parency_options = 14")
        ),
        # The bits are for signs, trees, houses and industries.
        "models_missing": Change(
            Family.THING, edit("openttd.cfg", "_options = 0", "_options = 2", "_options = 12")
        ),
        "hud_too_large": Change(Family.HUD, edit("openttd.cfg", "_scale = 100", "_scale = 125")),
        "glyphs_missing": texts.TEXT_FAULTS["glyphs_missing"],
        "raw_key": rewritten(key_for),
        "mojibake": rewritten(mojibake),
        "placeholder_unfilled": rewritten(lambda line, english: line + b" {0}"),
    },
    intended={"new_font": texts.NEW_FONT},
    encoding=("-preset", "superfast", "-crf", "23"),
)
