#!/usr/bin/python3
"""Count the places that `explore` and random keys reach in the same time, for docs/evaluation.md.

A place is a square of the ground, about two players' heights wide, by the game's own position of
the player. The games are the benchmark's, with no network, and need its packages.
"""

import argparse
import math
import os
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "eval"))

from benchmark.data_set import SEEDS_PER_SET
from benchmark.game import MENU, PROGRAM, RATE, SANDBOX, Scene, load_game
from benchmark.games import flare, freedoom, minetest, openarena, supertux
from benchmark.stage import SYSTEM, UNUSED_INSPECTORS

# What `explore` uses unless told, as SDL's scancodes and keycodes. Random keys do without Escape
# and Return, which would keep them in menus and quit the game.
KEYS = [(code, 1 << 30 | code) for code in (79, 80, 81, 82, 224)] + [(44, 32)]
KEYS += [(ord(letter) - ord("a") + 4, ord(letter)) for letter in "wasdexz"]
TURN_SPEED = 30
FOOTAGE_SCENES = 6
LOADING_SECONDS = 2  # Neither player presses anything, and the time does not count.

VALLEY = """dofile(minetest.get_modpath("valley") .. "/land.lua")("meadow")
minetest.register_on_joinplayer(function(player) player:set_pos({x = 8, y = 7, z = 18}) end)
minetest.register_globalstep(function()
  for _, player in ipairs(minetest.get_connected_players()) do
    local at = player:get_pos()
    if at.y < -10 then player:set_pos({x = 8, y = 7, z = 18}) end
    print(string.format("POSITION %.1f %.1f", at.x, at.z))
  end
end)
"""
TELL_TUX = r"while (true) { print(\"POSITION \" + Tux.get_x() + \" 0\\n\"); wait(0.1); }"  # noqa: E501


@dataclass
class Setup:
    """The command runs in a copy of the home that it was made for."""

    command: list[str]
    square: float
    environment: dict[str, str] = field(default_factory=dict)


def set_up_flare(home: Path) -> Setup:
    launch = flare.launch(Scene("river_trail", 0, 0), home)
    save = next(home.rglob("avatar.txt")).read_text()
    tile = " ".join(re.findall(r"spawn=.*,(\d+),(\d+)", save)[0])
    return Setup(launch.command, 4, {"START_TILE": tile})


def set_up_freedoom(home: Path) -> Setup:
    (home / "doom.cfg").write_text(freedoom.CONFIG.replace("use_mouse 0", "use_mouse 1"))
    options = "-config doom.cfg -nosound -geom 320x240w -warp 1 -skill 2".split()
    return Setup([freedoom.ENGINE, "-iwad", str(freedoom.DATA), *options], 128)


def set_up_minetest(home: Path) -> Setup:
    minetest.launch(Scene("meadow", 0, 0), home)
    (home / minetest.MOD / "init.lua").write_text(VALLEY)
    return Setup([minetest.ENGINE, *"--config minetest.conf --world . --go".split()], 4)


def set_up_openarena(home: Path) -> Setup:
    launch = openarena.launch(Scene(openarena.LEVEL, 0, 0), home)
    (home / "baseoa/match.cfg").write_text(f"map {openarena.LEVEL}\n")
    command = ["." if word == str(home) else word for word in launch.command]
    return Setup(command, 128, {"TELL_CAMERA": "1"})


def set_up_supertux(home: Path) -> Setup:
    (home / "config").write_text(supertux.CONFIG.format(1))
    level = next(supertux.DATA.glob(f"levels/world?/{supertux.LEVELS[0]}.stl")).read_text()
    level = re.sub(r"\(sector\s", lambda at: f'{at[0]}(init-script "{TELL_TUX}")', level, count=1)
    (home / "level.stl").write_text(level)
    options = f"--userdir . --datadir {supertux.DATA} --disable-sound --disable-music".split()
    return Setup(["/usr/games/supertux2", *options, "./level.stl"], 128)


GAMES: dict[str, Callable[[Path], Setup]] = {
    "flare": set_up_flare,
    "freedoom": set_up_freedoom,
    "minetest": set_up_minetest,
    "openarena": set_up_openarena,
    "supertux": set_up_supertux,
}


def random_replay(seconds: float, seed: int, first_frame: int) -> str:
    """One or two controls at a time, each time for 0.2 to 1 seconds."""
    rng, frame, end = random.Random(seed), first_frame, first_frame + round(seconds * RATE)
    lines = ["glitchwatch-replay 3", f"fps {RATE}", "home own"]
    while frame < end:
        last = frame + round(rng.uniform(0.2, 1) * RATE)
        for choice in rng.sample(range(len(KEYS) + 3), rng.randint(1, 2)):
            for at, down in (frame, 1), (last, 0):
                if choice < len(KEYS):
                    lines.append(f"{at} key {KEYS[choice][0]} {down} {KEYS[choice][1]}")
                elif choice == len(KEYS):
                    lines.append(f"{at} button 1 {down} 160 120 1")
            if choice > len(KEYS):
                speed = TURN_SPEED if choice == len(KEYS) + 1 else -TURN_SPEED
                lines += [f"{at} mouse 160 120 {speed} 0" for at in range(frame, last)]
        frame = last
    return "\n".join([*lines, f"{end} end", ""])


def run(setup: Setup, way: list[str], folder: Path) -> None:
    """`folder` has the game's home, and gets the results."""
    work = folder.parent
    program = os.environ.get("GLITCHWATCH_PROGRAM", str(PROGRAM))
    command = [*SANDBOX, program, *way, "--headless", "--capture", "hooks"]
    command += ["--home", str(folder / "home"), "-c", str(work / "quiet.ini")]
    command += ["-o", str(folder / "out"), "--", "env"]
    command += [f"{name}={value}" for name, value in setup.environment.items()]
    command += ["sh", "-c", 'cd && exec "$@"', "sh", *setup.command]
    environment = {
        "LP_NUM_THREADS": "0",
        "MESA_SHADER_CACHE_DIR": str(work),
        "ALSOFT_DRIVERS": "null",
    }
    with (folder / "told").open("w") as told:
        subprocess.run(command, env=SYSTEM | environment, stdout=told, stderr=told, check=False)


def new_home(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "home").mkdir(parents=True)
    return folder / "home"


def exploring(folder: Path, seconds: float, seed: int) -> list[str]:
    (folder / "script").write_text(f"wait {LOADING_SECONDS}\n")
    way = ["explore", "--seconds", str(seconds), "--seed", str(seed), "--hunt-seconds", "0"]
    return [*way, "--fps", str(RATE), "--script", str(folder / "script")]


def count_places(game: str, player: str, seconds: float, seed: int, work: Path) -> int:
    folder = work / f"{game}-{player}-{seconds:g}-{seed}"
    setup = GAMES[game](new_home(folder))
    setup.environment["LD_PRELOAD"] = str(work / "positions.so")
    if player == "explore":
        run(setup, exploring(folder, seconds, seed), folder)
    else:
        replay = folder / "random.replay"
        replay.write_text(random_replay(seconds, seed, first_frame=LOADING_SECONDS * RATE))
        run(setup, ["watch", "--replay", str(replay)], folder)
    logs = (log.read_text(errors="replace") for log in folder.glob("out/recordings/*.log"))
    squares = {
        (math.floor(float(x) / setup.square), math.floor(float(y) / setup.square))
        for log in logs
        for x, y in re.findall(r"POSITION (-?[\d.]+) (-?[\d.]+)", log)
    }
    if not squares:
        sys.exit(f"{game} told no position; see {folder / 'told'}")
    return len(squares)


def record_footage(name: str, seconds: float, work: Path) -> None:
    """Explores from where the benchmark's first training scenes start: the title, and levels.

    The launches are joined into one recording, as the benchmark's are.
    """
    game = load_game(name)
    seeds = range(SEEDS_PER_SET, SEEDS_PER_SET + FOOTAGE_SCENES)
    scenes = [Scene(game.levels[seed % len(game.levels)], seed, 0, clip=False) for seed in seeds]
    if game.has_menu:
        scenes.append(Scene(MENU, SEEDS_PER_SET, 0, clip=False))
    parts: list[Path] = []
    for scene in scenes:
        folder = work / f"{name}-footage-{scene.level}-{scene.seed}"
        launch = game.launch(scene, new_home(folder))
        way = exploring(folder, seconds / len(scenes), scene.seed)
        run(Setup(launch.command, 0, launch.environment), way, folder)
        parts += sorted(folder.glob("out/recordings/*.mp4"))
    listing, joined = work / f"{name}.txt", work / f"{name}.mp4"
    listing.write_text("".join(f"file {part.relative_to(work)}\n" for part in parts))
    command = [*"ffmpeg -v error -y -f concat -i".split(), str(listing), "-c", "copy", str(joined)]
    subprocess.run(command, check=True, env=SYSTEM)
    print(joined, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the recordings")
    parser.add_argument("--games", default=",".join(GAMES))
    parser.add_argument("--players", default="random,explore")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--footage", action="store_true", help="record play to train on instead")
    options = parser.parse_args()
    work = options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    quiet = "".join(f"[{inspector}]\nenabled = false\n" for inspector in UNUSED_INSPECTORS)
    (work / "quiet.ini").write_text(quiet)
    source = Path(__file__).with_name("positions.c")
    flags = "-O2 -D_GNU_SOURCE -shared -fPIC -lGL -ldl -o".split()
    subprocess.run(["/usr/bin/cc", source, *flags, work / "positions.so"], check=True, env=SYSTEM)
    for game in options.games.split(","):
        if options.footage:
            record_footage(game, options.seconds, work)
            continue
        for player in options.players.split(","):
            places = count_places(game, player, options.seconds, options.seed, work)
            print(f"{game:10} {player:8} {places:4} places", flush=True)


if __name__ == "__main__":
    main()
