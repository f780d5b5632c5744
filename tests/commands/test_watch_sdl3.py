"""SDL 3's input, and a game that can only be grabbed from its window."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import FFMPEG, PROGRAM, compile_c, need, scores
from watching import (
    DRAWING,
    RIGHT_ARROW,
    corner_colours,
    frame_hashes,
    logged,
    notes,
    replay,
    watch,
)

# Debian 12 has no SDL 3, so it is that of the build's environment.
PREFIX = Path(FFMPEG).parent.parent
SDL3 = PREFIX / "lib/libSDL3.so"
UNHOOKED = {"SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
BLUE = pytest.approx((30, 60, 200), abs=5)


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    need("Xvfb")
    if not SDL3.exists():
        pytest.skip("the build's environment has no SDL 3")
    folder = tmp_path_factory.mktemp("game")
    flags = f"-idirafter{PREFIX}/include", SDL3, f"-Wl,-rpath,{PREFIX}/lib"
    return {
        loop: compile_c("tests/programs/sdl3_game.c", folder / loop, f"-D{loop.upper()}", *flags)
        for loop in ("polling", "callbacks")
    }


@pytest.mark.parametrize("loop, renderer", [("polling", "opengl"), ("callbacks", "gpu")])
def test_what_a_player_does_is_replayed_to_the_same_frames(games, loop, renderer):
    need("xdotool", "vkcube")
    focus = "search --sync --name Squares windowfocus --sync sleep 0.2"
    keys = "keydown Right sleep 0.3 keyup Right key a mousemove 70 50 click 1 click 4"
    player = f"({DRAWING}; xdotool {focus} {keys} sleep 0.2 key Escape) & exec {games[loop]}"
    options = {"status": 0, "SDL_RENDER_DRIVER": renderer}
    watch("--headless", "--record-input", "play.replay", "--", "sh", "-c", player, **options)
    assert RIGHT_ARROW.format(1) in Path("play.replay").read_text() and notes() == ""
    heard = f"renderer {renderer}\ntext a\nclick 70 50\nwheel 1\n"
    assert logged().endswith(heard)
    played = frame_hashes()
    for _ in range(2):
        assert watch("--headless", "--replay", "play.replay", "--", games[loop], **options) == []
        assert frame_hashes() == played and logged().endswith(heard)


def test_a_replay_brings_its_controller(games):
    pad = replay("pad.replay", 10, "4 pad_axis 0 -200", "5 pad_button 3 1")
    watch("--headless", "--replay", pad, "--", games["polling"], status=0)
    assert "pad 3 -200\n" in logged()


OPENS_SDL = """
import ctypes as c, sys
sdl, event = c.CDLL(sys.argv[1]), (c.c_uint32 * 32)()
window, renderer = c.c_void_p(), c.c_void_p()
sdl.SDL_Init(0x20)
title = [b"game"] if "SDL3" in sys.argv[1] else []
sdl.SDL_CreateWindowAndRenderer(*title, 64, 64, c.c_uint64(0), c.byref(window), c.byref(renderer))
while True:
    while sdl.SDL_PollEvent(event) & 1:
        if event[0] == 0x300:
            print("GLITCHWATCH PASS", flush=True)
    sdl.SDL_RenderPresent(renderer)
"""


@pytest.mark.parametrize("library", [SDL3, PREFIX / "lib/libSDL2.so"], ids=["3", "2 on 3"])
def test_a_game_that_opens_sdl_by_itself_gets_its_input(games, library):
    keys = replay("keys.replay", 8, f"4 {RIGHT_ARROW.format(1)}")
    game = sys.executable, "-c", OPENS_SDL, library
    watch(
        "--headless", "--must-pass", "--fail-on", "never", "--replay", keys, "--", *game, status=0
    )
    assert "GLITCHWATCH PASS" in logged()


def test_a_game_that_cannot_be_hooked_is_grabbed_and_said_to_be(games):
    game = "--headless", "--seconds", 0.5, "--", games["polling"]
    for way in "auto", "window":
        assert watch("--capture", way, *game, status=0, **UNHOOKED) == []
        assert "frames may have been missed" in notes() and len(scores()) > 1
        assert corner_colours()[-1] == BLUE
    assert "--capture window" in watch("--capture", "hooks", *game, 5, status=2, **UNHOOKED).stderr
    assert "no X display" in watch("--capture", "window", "--", "true", status=2, DISPLAY="").stderr


def test_a_game_that_cannot_be_hooked_is_soon_told_that_it_cannot_be_recorded(games):
    command = (
        PROGRAM,
        "watch",
        "-o",
        "out",
        "--headless",
        "--record-input",
        "a.replay",
        "--",
        games["polling"],
    )
    with subprocess.Popen(
        command, env=os.environ | UNHOOKED, stderr=subprocess.PIPE, text=True
    ) as watcher:
        warned = any("its input cannot be recorded" in line for line in watcher.stderr)
        watcher.terminate()
    assert warned and not Path("a.replay").exists()


def test_only_the_games_window_is_grabbed_even_under_another(games):
    need("vkcube")
    screen = "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as x:
        display = {"DISPLAY": ":" + x.stdout.readline().strip()}
        # A larger window that is not the game's comes up over it.
        cover = f"{DRAWING}; exec vkcube"
        with subprocess.Popen(["/bin/sh", "-c", cover], env=display) as other:
            try:
                game = "--capture", "window", "--seconds", 2, "--", games["polling"]
                watch(*game, status=0, **UNHOOKED, **display)
                assert other.poll() is None
            finally:
                other.kill()
                x.terminate()
    assert all(colour == BLUE for colour in corner_colours()[3:])
