"""Freedoom in dsda-doom's software renderer, played by the bot in shims/doom_bot.c."""

import random
import struct
from collections import Counter
from collections.abc import Callable
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from benchmark.assets import pictures
from benchmark.assets.wad import Lump, Wad, name_of, thresholds, write_wad
from benchmark.game import MENU, Change, Family, Game, Launch, Scene
from benchmark.replay import Key

ENGINE = "/usr/games/dsda-doom"
DATA = Path("/usr/share/games/doom/freedoom2.wad")
LEVELS = ["MAP01", "MAP02"]
PLACES = 8  # To start from, in each level.
# No picture, or a frame of an animation, which the engine will not take by itself.
UNTOUCHED = ("-", "F_SKY", "FWATER", "NUKAGE", "BLOOD", "LAVA", "SLIME", "RROCK0")
EXITS = [11, 51, 52, 124]
CONFIG = """videomode "Software"\nuse_fullscreen 0\nrender_vsync 0
uncapped_framerate 1\nuse_mouse 0\nautorun 0\nscreenblocks 10\nusegamma 1\nrender_stretch_hud 1
dsda_auto_key_frame_depth 0\n"""
Pick = Callable[[random.Random], pictures.Change]


@cache
def wad() -> Wad:
    return Wad(DATA)


def level_lumps(scene: Scene) -> list[Lump]:
    """The player starts in one of the level's rooms, and cannot leave for another level."""
    lumps = wad().level(scene.level)
    things = np.frombuffer(lumps["THINGS"], "<i2").reshape(-1, 5).copy()  # x y angle type flags
    spots = thresholds(lumps)
    x, y = spots[len(spots) * (scene.seed // len(LEVELS) * 3 % PLACES) // PLACES]
    things[things[:, 3] == 1, :3] = x, y, random.Random(scene.seed).randrange(0, 360, 45)
    near = np.abs(things[:, :2] - (x, y)).max(1) < 64
    things = things[~near | (things[:, 3] == 1)]
    lines = np.frombuffer(lumps["LINEDEFS"], "<i2").reshape(-1, 7).copy()
    lines[np.isin(lines[:, 3], EXITS), 3] = 0
    return list((lumps | {"THINGS": things.tobytes(), "LINEDEFS": lines.tobytes()}).items())


@cache
def stand_ins() -> list[Lump]:
    """What the shim draws for passing faults. It takes the place of art that these levels lack."""
    y, x = np.indices((128, 128))
    missing = np.array([(255, 0, 255, 255), (0, 0, 0, 255)], np.uint8)[(x // 16 + y // 16) % 2]
    corrupt = np.random.default_rng(0).integers(0, 256, (128, 32, 4), np.uint8)[y, x // 4]
    corrupt[..., 3] = 255
    patches, flats = [], []
    for texture, flat, pixels in ("ZZWOLF1", "RROCK20", missing), ("ZZWOLF9", "RROCK19", corrupt):
        patch = wad().patches_of_textures()[texture][0]
        patches.append((patch, wad().as_patch(Image.fromarray(pixels), patch)))
        flats.append((flat, wad().as_flat(Image.fromarray(pixels[:64, :64]))))
    return [*patches, ("FF_START", b""), *flats, ("FF_END", b"")]


def launch(scene: Scene, home: Path) -> Launch:
    rng = random.Random(scene.seed)
    (home / "doom.cfg").write_text(CONFIG)
    command = [ENGINE, "-iwad", str(DATA), *"-config doom.cfg -nosound -geom 640x480w".split()]
    run = Launch(command, home, steps=2)  # The bot steers well only 30 times a second.
    if scene.level == MENU:
        run.replay.hold(Key.ESCAPE, 10)
        for frame in range(20, scene.frames, 10):
            run.replay.hold(rng.choice([Key.UP, Key.DOWN]), frame)
        return run
    write_wad(home / "level.wad", [*level_lumps(scene), *stand_ins()])
    run.command += ["-warp", scene.level[3:], "-skill", "2", "-file", "level.wad"]
    run.lead = rng.randint(30, 45) if scene.clip else 0
    if not scene.clip and scene.frames > 150:
        if key := {0: Key.ESCAPE, 1: Key.TAB}.get(scene.seed % 5):  # The menu, or the map.
            start = rng.randint(30, scene.frames - 100)
            run.replay.hold(key, start)
            run.replay.hold(key, start + 20)
        if scene.seed % 3 == 0:
            run.environment["REC_WIN_AT"] = str(scene.frames * run.steps - 75)
    return run


def add_wad(run: Launch, lumps: list[Lump]) -> None:
    write_wad(run.home / "broken.wad", lumps)
    run.command.append("broken.wad")


def most_used(run: Launch, lump: str, layout: str, rng: random.Random, count: int) -> list[str]:
    level = wad().level(f"MAP{run.command[run.command.index('-warp') + 1]}")
    uses = Counter(name_of(name) for row in struct.iter_unpack(layout, level[lump]) for name in row)
    names = [name for name, _ in uses.most_common() if not name.startswith(UNTOUCHED)]
    return rng.sample(names[: count * 2], min(count, len(names)))


def changed(names: list[str], change: pictures.Change) -> list[Lump]:
    return [(name, wad().as_patch(change(wad().read_patch(name)), name)) for name in names]


def walls(count: int, pick: Pick) -> Change:
    def make(run: Launch, rng: random.Random) -> None:
        patches = wad().patches_of_textures()
        textures = most_used(run, "SIDEDEFS", "<4x8s8s8s2x", rng, count)
        add_wad(run, changed(sorted({one for t in textures for one in patches[t]}), pick(rng)))

    return Change(Family.TEXTURE, make)


def floors(count: int, pick: Pick) -> Change:
    def make(run: Launch, rng: random.Random) -> None:
        names, change = most_used(run, "SECTORS", "<4x8s8s6x", rng, count), pick(rng)
        flats = [(name, wad().as_flat(change(wad().read_flat(name)))) for name in names]
        add_wad(run, [("FF_START", b""), *flats, ("FF_END", b"")])

    return Change(Family.TEXTURE, make)


def art(family: Family, patterns: str, pick: Pick) -> Change:
    def make(run: Launch, rng: random.Random) -> None:
        names = [n for n in wad().by_name if any(fnmatch(n, one) for one in patterns.split())]
        sprites, change = set(wad().between("S_START", "S_END")), pick(rng)
        plain = changed([name for name in names if name not in sprites], change)
        drawn = changed([name for name in names if name in sprites], change)
        add_wad(run, [*plain, ("SS_START", b""), *drawn, ("SS_END", b"")])

    return Change(family, make)


def break_palette(run: Launch, rng: random.Random) -> None:
    colours = np.frombuffer(wad().by_name["PLAYPAL"], np.uint8).reshape(-1, 3)
    add_wad(run, [("PLAYPAL", colours[:, rng.choice([[2, 1, 0], [1, 0, 2]])].tobytes())])


def break_lighting(run: Launch, rng: random.Random) -> None:
    tables = np.frombuffer(wad().by_name["COLORMAP"], np.uint8).reshape(-1, 256).copy()
    order = rng.choice([np.zeros(32, int), np.arange(32)[::-1], np.arange(32) * 5 % 32])
    tables[:32] = tables[order]
    add_wad(run, [("COLORMAP", tables.tobytes())])


def foreign(rng: random.Random) -> pictures.Change:
    return pictures.swapped_for(wad().read_flat(rng.choice(["GRASS1", "BLOOD1", "FLAT14"])))


WEAPONS = "PIS[GF]?0 SHT[GF2]?0 CHG[GF]?0 PUNG?0"
THINGS = "POSS[A-Z]* SPOS[A-Z]* TROO[A-Z]* SARG[A-Z]* BAR1?0 BON[12]?0 COLUA0 STIMA0 MEDIA0"

GAME = Game(
    size=(640, 480),
    packages={"freedoom": str(DATA), "dsda-doom": ENGINE},
    shims=["doom.c", "doom_bot.c"],
    launch=launch,
    levels=LEVELS,
    new_levels=["MAP03", "MAP05"],
    passing=["geometry_corruption", "hall_of_mirrors", "texture_corruption", "texture_missing"],
    lasting={
        "wall_missing": walls(5, pictures.placeholder),
        "wall_blurred": walls(12, lambda rng: pictures.blurred(16)),
        "wall_wrong_scale": walls(8, lambda rng: pictures.scaled(4)),
        "floor_swapped": floors(3, foreign),
        "transparency": art(
            Family.TEXTURE, f"{WEAPONS} {THINGS}", lambda rng: pictures.on_colour((0, 255, 0))
        ),
        "weapon_gone": art(Family.THING, WEAPONS, lambda rng: pictures.gone),
        "font_missing": art(Family.TEXT, "STTNUM? STYSNUM? STTPRCNT STCFN*", pictures.placeholder),
        "face_missing": art(Family.HUD, "STF[SETOKGD]*", pictures.placeholder),
        "palette_wrong": Change(Family.LIGHTING, break_palette),
        "lighting_wrong": Change(Family.LIGHTING, break_lighting),
    },
    intended={
        "new_art": walls(3, pictures.repainted),
        "new_weapons": art(Family.THING, WEAPONS, pictures.repainted),
    },
    kept_apart=True,
    scene_seconds=30,
    encoding=("-preset", "superfast", "-crf", "25"),
)
