"""Minetest, a voxel game with shaders. The mod in scenes/minetest builds a valley and tours it."""

import json
import random
import shutil
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from benchmark.assets import pictures, texts
from benchmark.game import RATE, SCENES, Change, Family, Game, Launch, Make, Scene, any_of, edit

ENGINE = "/usr/games/minetest"
DATA = Path("/usr/share/games/minetest")
MODS = DATA / "games/minetest_game/mods"
NODES = DATA / "client/shaders/nodes_shader"
MOD = "game/mods/valley"
SETTINGS = """screen_w = 400; screen_h = 240; vsync = false; autosave_screensize = false
fps_max = 1000; fps_max_unfocused = 1000; pause_on_lost_focus = false; enable_sound = false
bind_address = 127.0.0.1; enable_ipv6 = false; update_last_checked = disabled; chat_log_level =
mg_name = singlenode; time_speed = 0; world_start_time = 9000; dedicated_server_step = 0.01
max_block_generate_distance = 0; active_block_range = 2; abm_interval = 10000; enable_damage = true
viewing_range = 30; enable_fog = true; fog_start = 0.3; enable_shaders = true; tone_mapping = false
smooth_lighting = true; leaves_style = simple; enable_3d_clouds = false; enable_minimap = false
view_bobbing_amount = 0; arm_inertia = false; hud_scaling = 0.5; screen_dpi = 96; font_size = 14
font_path = font.ttf; texture_path = textures; recent_chat_messages = 2
mesh_generation_interval = 0
""".replace("; ", "\n")


def launch(scene: Scene, home: Path) -> Launch:
    steps, weather = 2 if scene.take else 1, bool(scene.take or not scene.clip)
    # The home is the world, for a mod may read files nowhere else.
    shutil.copytree(SCENES / "minetest", home / MOD)
    (home / "game/mods/default").symlink_to(MODS / "default")
    (home / "game/game.conf").write_text("title = Valley\n")
    (home / "world.mt").write_text("gameid = valley\nbackend = dummy\n")
    (home / MOD / "mod.conf").write_text("name = valley\ndepends = default\n")
    (home / MOD / "models").symlink_to(MODS / "player_api/models")
    (home / "textures").mkdir()
    texts.write_texts(scene, home)
    # These move from when the game starts, so no two plays would have them in the same place.
    moving = "enable_clouds", "enable_waving_leaves", "enable_waving_plants"
    switches = "".join(f"{name} = {not scene.clip}\n".lower() for name in moving)
    (home / "minetest.conf").write_text(SETTINGS + switches)
    facts = {"level": scene.level, "seed": scene.seed, "ticks": RATE * steps, "weather": weather}
    (home / MOD / "scene.json").write_text(json.dumps(facts))
    command = [ENGINE, "--config", "minetest.conf", "--world", str(home), "--go"]
    run = Launch(command, home, steps, curtain=True, lead=8)
    run.replay.date += scene.take
    return run


def textures(names: str, pick: Callable[[random.Random], pictures.Change]) -> Make:
    """A texture pack takes the place of the game's own files."""

    def make(run: Launch, rng: random.Random) -> None:
        change = pick(rng)
        for name in names.split():
            image = Image.open(MODS / f"default/textures/default_{name}.png").convert("RGBA")
            change(image).save(run.home / f"textures/default_{name}.png")

    return make


def lose_walls(run: Launch, rng: random.Random) -> None:
    """The nodes name a file that is not there."""
    for name in "brick", "stone_brick":
        run.edit(MODS / "default/nodes.lua", f'"default_{name}.png', f'"default_{name}_v2.png')


WALLS, GROUND = "brick stone_brick wood", "grass coniferous_litter"
FRAGMENT, VERTEX = NODES / "opengl_fragment.glsl", NODES / "opengl_vertex.glsl"
SCRIPT = f"{MOD}/init.lua"

GAME = Game(
    size=(400, 240),
    packages={"minetest": ENGINE},
    launch=launch,
    levels=["meadow", "forest"],
    new_levels=["dunes", "tundra"],
    passing=["texture_missing", "shader_line_lost"],
    lasting={
        "texture_missing": Change(Family.TEXTURE, lose_walls),
        "texture_blurred": Change(
            Family.TEXTURE, textures(f"{WALLS} {GROUND}", lambda rng: pictures.blurred(8))
        ),
        "shader_line_lost": Change(
            Family.LIGHTING,
            any_of(
                edit(FRAGMENT, "color.rgb * varColor.rgb", "color.rgb"),
                edit(FRAGMENT, "color = base.rgb;", "color = vec3(1.0);"),
            ),
        ),
        "fog_off": Change(Family.LIGHTING, edit("minetest.conf", "fog = true", "fog = false")),
        "shadows_off": Change(
            Family.LIGHTING, edit("minetest.conf", "lighting = true", "lighting = false")
        ),
        "light_wrong_colour": Change(
            Family.LIGHTING,
            edit(
                VERTEX,
                "color.a * dayLight.rgb",
                "color.a * dayLight.rgb * vec3(1.0, 0.6, 0.9)",
                "color.a * dayLight.rgb * vec3(0.6, 1.0, 0.6)",
            ),
        ),
        "model_missing": Change(
            Family.THING,
            any_of(
                edit(SCRIPT, '"character.b3d"', '"villager.b3d"'),
                edit(SCRIPT, "wielditem = true", "wielditem = false"),
            ),
        ),
        "hud_gone": Change(
            Family.HUD,
            any_of(
                edit(SCRIPT, "healthbar = true", "healthbar = false"),
                edit(SCRIPT, "hotbar = true", "hotbar = false"),
            ),
        ),
        "hud_moved": Change(Family.HUD, edit(SCRIPT, "{x = 16, y = 16}", "{x = 120, y = 80}")),
        **texts.TEXT_FAULTS,
    },
    intended={
        "new_art": Change(Family.TEXTURE, textures(WALLS, pictures.repainted)),
        "new_font": texts.NEW_FONT,
    },
    has_menu=False,
    slips=True,
)
