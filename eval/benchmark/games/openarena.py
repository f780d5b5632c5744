"""OpenArena, a 3D shooter, seen through the eyes of a bot in a deathmatch."""

import random
import struct
from collections import Counter
from collections.abc import Callable
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from zipfile import Path as ZipPath
from zipfile import ZipFile

from PIL import Image

from benchmark.assets import pictures
from benchmark.game import MENU, Change, Family, Game, Launch, Make, Scene

ENGINE = "/usr/lib/ioquake3/ioquake3"
DATA = Path("/usr/lib/openarena")
LEVEL = "oa_dm1"
LEAD_IN = 60, 200  # Frames at six times the speed, so that clips start all over the level.
SETTINGS = """cl_renderer opengl1; r_mode -1; r_customwidth 320; r_customheight 240; r_fullscreen 0
r_primitives 2; r_ext_compiled_vertex_array 0; r_ignorehwgamma 1; r_gamma 1.5; r_flares 0
r_textureMode GL_LINEAR_MIPMAP_NEAREST
s_initsound 0; net_enabled 0; com_maxfps 0; com_introplayed 1; sv_pure 0; in_nograb 1; fraglimit 0
timelimit 0; g_doWarmup 0; bot_nochat 1; con_notifytime 0""".replace("\n", "; ").split("; ")
MATCH = "devmap {}; wait 30; addbot Sarge 3; addbot Grism 3; team spectator; wait 160; follow Sarge"


def launch(scene: Scene, home: Path) -> Launch:
    rng, steps = random.Random(scene.seed), 2 if scene.clip else 1
    script, lead = "" if scene.level == MENU else MATCH.format(scene.level), 0
    # Power-ups come late in a match, so half of the clean play starts as late as the clips do.
    if scene.clip or (script and scene.seed % 2):  # A wait is half a step.
        lead = rng.randint(*LEAD_IN)
        script += f"; timescale 6; wait {2 * lead * steps}; timescale 1"
        lead += 120 // steps
        if not scene.clip:
            script += f"; wait {rng.randint(150, 750)}; togglemenu; wait 30; togglemenu"
    (home / "baseoa").mkdir()
    (home / "baseoa/autoexec.cfg").write_text("".join(f"seta {one}\n" for one in SETTINGS))
    (home / "baseoa/match.cfg").write_text(script + "\n")
    command = [ENGINE, *f"+set com_basegame baseoa +set fs_basepath {DATA}".split()]
    command += ["+set", "fs_homepath", str(home), *"+set net_enabled 0 +exec match.cfg".split()]
    return Launch(command, home, steps, lead=lead)


@cache
def assets() -> dict[str, ZipPath]:
    """A later archive overrides an earlier one."""
    archives = map(ZipFile, sorted(DATA.glob("baseoa/*.pk3")))
    return {name: ZipPath(archive, name) for archive in archives for name in archive.namelist()}


def read_image(name: str) -> Image.Image:
    with assets()[name].open("rb") as file:
        return Image.open(file).convert("RGBA")


def walls(count: int) -> Callable[[random.Random], list[str]]:
    """Some of the six textures that the level has on most surfaces."""

    def pick(rng: random.Random) -> list[str]:
        bsp = assets()[f"maps/{LEVEL}.bsp"].read_bytes()
        shaders, _ = struct.unpack_from("<ii", bsp, 8 + 8 * 1)
        start, size = struct.unpack_from("<ii", bsp, 8 + 8 * 13)
        uses = Counter(one for (one,) in struct.iter_unpack("<i100x", bsp[start : start + size]))
        names = [bsp[shaders + 72 * one :][:64].split(b"\0")[0] for one, _ in uses.most_common(6)]
        return [f"{name.decode()}.*" for name in rng.sample(names, count)]

    return pick


def images(
    patterns: Callable[[random.Random], list[str]] | str,
    pick: Callable[[random.Random], pictures.Change],
) -> Make:
    """A loose file takes the place of the one in an archive."""

    def make(run: Launch, rng: random.Random) -> None:
        wanted = patterns.split() if isinstance(patterns, str) else patterns(rng)
        change = pick(rng)
        for name in assets():
            if name.endswith((".jpg", ".tga")) and any(fnmatch(name, one) for one in wanted):
                path = run.home / "baseoa" / name
                path.parent.mkdir(parents=True, exist_ok=True)
                image = change(read_image(name))
                image.convert("RGB" if name.endswith(".jpg") else "RGBA").save(path, quality=95)

    return make


def setting(*choices: str) -> Make:
    def make(run: Launch, rng: random.Random) -> None:
        with (run.home / "baseoa/autoexec.cfg").open("a") as file:
            file.write(f"seta {rng.choice(choices)}\n")

    return make


def foreign(rng: random.Random) -> pictures.Change:
    names = "proto2/marble02b.jpg", "base_floor/diamond2c.jpg", "gothic_block/pulpywalla.jpg"
    return pictures.swapped_for(read_image(f"textures/{rng.choice(names)}"))


GAME = Game(
    size=(320, 240),
    packages={"openarena": str(DATA / "baseoa/pak0.pk3"), "ioquake3": ENGINE},
    shims=["mutation.c", "openarena.c"],
    launch=launch,
    levels=[LEVEL],
    new_levels=["oa_dm6", "oa_dm2"],
    passing=[
        "boundary_hole",
        "camera_clipping",
        "depth_wrong",
        "geometry_clipping",
        "texture_corruption",
        "texture_missing",
        "vertices_bent",
        "z_fighting",
    ],
    lasting={
        "texture_missing": Change(Family.TEXTURE, images(walls(1), pictures.placeholder)),
        "texture_swapped": Change(Family.TEXTURE, images(walls(2), foreign)),
        "texture_wrong_scale": Change(
            Family.TEXTURE, images(walls(6), lambda rng: pictures.scaled(4))
        ),
        "colours_swapped": Change(
            Family.TEXTURE, images(walls(3), lambda rng: pictures.red_and_blue_swapped)
        ),
        "textures_blurred": Change(Family.TEXTURE, setting("r_picmip 6")),
        "lighting_wrong": Change(Family.LIGHTING, setting("r_lightmap 1", "r_vertexLight 1")),
        "weapon_wrong": Change(Family.TEXTURE, images("models/weapons2/*", pictures.placeholder)),
        "font_missing": Change(
            Family.TEXT, images("gfx/2d/bigchars.* gfx/2d/numbers/*", pictures.placeholder)
        ),
        "transparency": Change(
            Family.TEXTURE, images("gfx/2d/* icons/*", lambda rng: pictures.on_colour((0, 0, 0)))
        ),
        "hud_gone": Change(
            Family.HUD, images("gfx/2d/numbers/* icons/*", lambda rng: pictures.gone)
        ),
    },
    intended={
        "new_art": Change(Family.TEXTURE, images(walls(2), pictures.repainted)),
        "new_hud": Change(Family.HUD, setting("cg_drawTimer 1")),
    },
    scene_seconds=45,
)
