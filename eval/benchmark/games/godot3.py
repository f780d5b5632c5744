"""A scene in Godot 3 with shadows, fog and bloom: the project in scenes/godot3."""

import json
import random
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from benchmark.assets import pictures, texts
from benchmark.game import RATE, SCENES, Change, Family, Game, Launch, Make, Scene, any_of, edit

ENGINE = "/usr/bin/godot3-runner"


def write_stonework(home: Path) -> None:
    rng, (y, x) = np.random.default_rng(0), np.indices((128, 128))
    grain = rng.normal(0, 9, (64, 64))[y // 2, x // 2]
    for name, width, height, stagger in (
        ("bricks", 32, 16, 16),
        ("tiles", 64, 64, 0),
        ("cracks", 128, 32, 37),
    ):
        across = (x + y // height * stagger) % 128
        stones = rng.uniform(150, 235, (8, 4, 1)) + rng.normal(0, 7, (8, 4, 3))
        pixels = stones[y // height, across // width] + grain[..., None]
        pixels[(across % width < 2) | (y % height < 2)] = 80
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(home / f"{name}.png")


def launch(scene: Scene, home: Path) -> Launch:
    steps = 2 if scene.take else 1
    shutil.copytree(SCENES / "godot3", home, dirs_exist_ok=True)
    write_stonework(home)
    texts.write_texts(scene, home)
    facts = {"level": scene.level, "seed": scene.seed, "take": scene.take, "ticks": RATE * steps}
    (home / "scene.json").write_text(json.dumps(facts))
    return Launch(
        [ENGINE, "--path", str(home), "--audio-driver", "Dummy"], home, steps, curtain=True
    )


def stonework(names: str, pick: Callable[[random.Random], pictures.Change]) -> Make:
    def make(run: Launch, rng: random.Random) -> None:
        change = pick(rng)
        for path in (run.home / f"{name}.png" for name in names.split()):
            change(Image.open(path).convert("RGBA")).save(path)

    return make


def lose_texture(run: Launch, rng: random.Random) -> None:
    (run.home / rng.choice(["bricks.png", "tiles.png"])).unlink()


def switched_off(setting: str) -> Change:
    return Change(Family.LIGHTING, edit("yard.gd", f"{setting} = true", f"{setting} = false"))


GAME = Game(
    size=(400, 240),
    packages={"godot3-runner": ENGINE},
    launch=launch,
    levels=["keep", "cloister"],
    new_levels=["crypt"],
    passing=["texture_missing", "shadows_off"],
    lasting={
        "texture_missing": Change(Family.TEXTURE, lose_texture),
        "shader_line_lost": Change(
            Family.LIGHTING,
            any_of(
                edit("banner.shader", "ALBEDO = mix", "// ALBEDO = mix"),
                edit("banner.shader", "uniform float seconds;", ""),  # It does not compile.
            ),
        ),
        "shadows_off": switched_off("shadow_enabled"),
        "fog_off": switched_off("fog_enabled"),
        "bloom_off": Change(Family.LIGHTING, edit("hud.gd", "add_child(bloom)", "")),
        "light_wrong_colour": Change(
            Family.LIGHTING,
            edit("yard.gd", "Color(look.sun)", 'Color("80ff90")', 'Color("ff70e0")'),
        ),
        "model_missing": Change(
            Family.THING,
            any_of(
                edit("main.gd", "] + guards:", "]:"),
                edit("main.gd", "camera.far", "hero.visible = false\n\tcamera.far"),
            ),
        ),
        "animation_missing": Change(Family.THING, edit("walker.gd", "SWING = 0.7", "SWING = 0")),
        "hud_gone": Change(Family.HUD, edit("hud.gd", "in bar + map +", "in bar +", "in map +")),
        "hud_moved": Change(Family.HUD, edit("hud.gd", "Rect2(342, 8,", "Rect2(372, 40,")),
        **texts.TEXT_FAULTS,
    },
    intended={
        "new_art": Change(Family.TEXTURE, stonework("bricks tiles", pictures.repainted)),
        "new_font": texts.NEW_FONT,
    },
    has_menu=False,
    kept_apart=True,
)
