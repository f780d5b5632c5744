#!/usr/bin/env python3
"""Measure what `watch` adds to the frame time of a Vulkan game, for docs/performance.md.

The game is DDNet, showing its animated menu, with no network. Needs Debian's ddnet, glslang-tools,
mesa-vulkan-drivers and xvfb.
"""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

GAME = Path("/usr/games/DDNet")
SHADERS = Path("/usr/share/games/ddnet/data/shader/vulkan")
# By what a compiled shader's name holds.
DEFINES = {
    "_tex": ["TW_TEXTURED", "TW_TILE_TEXTURED", "TW_QUAD_TEXTURED"],
    "_border": ["TW_TILE_BORDER"],
    "_line": ["TW_TILE_BORDER_LINE"],
    "_rotationless": ["TW_ROTATIONLESS"],
    "_push": ["TW_PUSH_CONST"],
}


def compile_shaders(folder: Path) -> None:
    """Debian ships only their sources, and without them the game falls back to OpenGL."""
    folder.mkdir(parents=True)
    for found in set(re.findall(rb"shader/vulkan/(\w+\.\w+)\.spv", GAME.read_bytes())):
        name = Path(found.decode())
        parts = [part for part in DEFINES if part in name.stem.replace("_border_line", "_line")]
        flags = [f"-D{define}" for part in parts for define in DEFINES[part]]
        source = SHADERS / (name.stem.split("_")[0] + name.suffix)
        command = [
            "glslangValidator",
            "--quiet",
            "-V",
            *flags,
            source,
            "-o",
            folder / f"{name}.spv",
        ]
        subprocess.run([*map(str, command)], check=True)


def frame_times(start: list[str], home: Path, size: str, cap: int, seconds: int) -> list[float]:
    """In milliseconds, as the game itself measures them, without its first second."""
    width, height = size.split("x")
    settings = (
        f"gfx_screen_width {width}; gfx_screen_height {height}; gfx_fullscreen 0; gfx_vsync 0;"
        f"gfx_refresh_rate {cap}; cl_refresh_rate {cap}; cl_refresh_rate_inactive {cap};"
        "gfx_backend Vulkan; snd_enable 0; cl_show_welcome 0; cl_save_settings 0;"
        f"benchmark_quit {seconds} {home}/times"
    )
    screen = ["unshare", "-rn", "xvfb-run", "-a", "-s", "-screen 0 1920x1080x24"]
    game = ["sh", "-c", 'exec "$@" >log 2>&1', "sh", str(GAME), settings]
    done = subprocess.run(
        [*screen, *start, *game],
        cwd=home,
        env=os.environ | {"HOME": str(home)},
        capture_output=True,
    )
    log = (home / "log").read_text()
    if done.returncode > 1 or "Created Vulkan" not in log or "Created OpenGL" in log:
        raise RuntimeError(f"it did not run on Vulkan: {done.stderr.decode()}{log}")
    return [int(time) / 1000 for time in re.findall(r"\d+", (home / "times").read_text())][cap:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("glitchwatch", type=lambda path: Path(path).resolve())
    parser.add_argument("--size", default="640x480")
    parser.add_argument("--cap", type=int, default=60)
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--turns", type=int, default=3)
    arguments = parser.parse_args()
    starts = {"alone": [], "watched": [str(arguments.glitchwatch), "watch", "-o", "out", "--"]}
    times: dict[str, list[float]] = {name: [] for name in starts}
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        compile_shaders(home / ".local/share/ddnet/shader/vulkan")
        for name in [*starts] * arguments.turns:
            turn = frame_times(starts[name], home, arguments.size, arguments.cap, arguments.seconds)
            print(f"{name}: {len(turn)} frames, mean {statistics.mean(turn):.2f} ms", flush=True)
            times[name] += turn
    for measure in statistics.mean, statistics.median:
        ratio = measure(times["watched"]) / measure(times["alone"])
        print(f"watched over alone, by the {measure.__name__}: {ratio:.3f}")


if __name__ == "__main__":
    main()
