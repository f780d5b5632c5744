"""Windows programs, built with MinGW and run under Wine: the C client, and games under `watch`."""

import os
import shutil
from pathlib import Path

import pytest
from conftest import FFMPEG, ROOT, glitchwatch, need, run, server
from sending import CALM, CONSUMER, SYSTEM, build, certify, check, write_play
from watching import DRAWING, corner_colours, logged, notes, replay, watch

CC = "x86_64-w64-mingw32-gcc-posix"
SOURCES = Path(os.environ.get("GLITCHWATCH_CLIENT_SOURCES", ROOT / ".envs/client_sources"))


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    need(CC, "wine", "make")
    folder = tmp_path_factory.mktemp("wine")
    wine = {"WINEPREFIX": str(folder), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
    run("wineboot", "--init", env=SYSTEM | wine)
    yield wine
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def wine(prefix):
    """Wine's server keeps the display that it was started with."""
    run("wineserver", "--kill", env=SYSTEM | prefix, status=None)
    yield SYSTEM | prefix
    run("wineserver", "--kill", env=SYSTEM | prefix, status=None)


def build_sender(*options):
    cross = "-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix"
    quick = "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_CXX_FLAGS=-Wall -Werror"
    build(ROOT / "client/c", "dll", *cross, *quick, *options)
    source = CONSUMER / "send_frames.c", f"-I{ROOT}/client/c"
    run(CC, *source, "dll/glitchwatch.dll", "-o", "dll/send.exe", env=SYSTEM)
    Path("calm.ini").write_text(CALM)
    return "wine", "dll/send.exe"


def build_game():
    libraries = "-ld3d9", "-ld3d11", "-ld3dcompiler", "-lgdi32"
    run(CC, ROOT / "tests/programs/direct3d.c", *libraries, "-o", "game.exe", env=SYSTEM)


def test_the_dll_with_its_libraries_speaks_tls_and_brings_nothing_along(wine):
    if not SOURCES.exists():
        pytest.skip("tools/client_sources.sh has not been run; .ci/run runs it")
    send = build_sender(
        f"-DGLITCHWATCH_CLIENT_SOURCES={SOURCES}",
        f"-DCMAKE_C_COMPILER={CC}",
        f"-DCMAKE_PROGRAM_PATH={Path(FFMPEG).parent}",
    )
    table = run("x86_64-w64-mingw32-objdump", "-p", "dll/glitchwatch.dll").stdout
    needed = {line.split()[-1].lower() for line in table.splitlines() if "DLL Name" in line}
    assert needed <= {
        f"{name}.dll" for name in "advapi32 bcrypt crypt32 kernel32 msvcrt ws2_32".split()
    }
    exported = table.split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0].strip().splitlines()
    assert exported and all(line.split()[-1].startswith("glitchwatch_") for line in exported)

    certify("authority", "DNS:authority")
    wanted = write_play()
    serve = "--precision", "fp32", "--config", "calm.ini", *certify("server", "DNS:localhost")
    with server(*serve) as (address, _):
        send = *send, "https://" + address.replace("127.0.0.1", "localhost"), "play.rgb"
        check(run(*send, env=wine | {"GLITCHWATCH_TLS_CA": "authority.crt"}), wanted)
        assert "not trusted" in run(*send, env=wine, status=1).stderr


@pytest.mark.parametrize("api, renderer", [("9", "gl"), ("11", "vulkan"), ("gdi", "gl")])
def test_a_windows_game_is_watched(wine, api, renderer):
    need("Xvfb", "vkcube")
    build_game()
    way = "window" if api == "gdi" else "hooks"
    game = "--headless", "--capture", way, "--", "wine", "game.exe", api, 40
    if api == "9":
        crash = [("crash", "the game exited with status 5")]
        assert watch(*game, "crash", status=1, **wine) == crash
    else:
        assert watch(*game, status=0, WINE_D3D_CONFIG=f"renderer={renderer}", **wine) == []
    assert ("grabbed" in notes()) == (api == "gdi")
    assert pytest.approx((255, 128, 35), abs=6) in corner_colours()


def test_a_windows_game_is_broken_on_purpose(wine):
    need("Xvfb", "vkcube")
    build_game()
    play = "--seconds", 4, "--headless", "--replay", replay("play.replay", 60, "fps 15")
    game = "--", "wine", "game.exe", "11", 1000
    glitchwatch(
        "mutate", "-o", "faults", *play, *game, env=wine | {"WINE_D3D_CONFIG": "renderer=vulkan"}
    )
    kinds = Path("faults/stills/faults.txt").read_text().split()
    assert {"texture_missing", "mesh_missing", "hud_moved"} <= set(kinds)


def test_a_windows_game_is_given_input(wine):
    need("Xvfb")
    build_game()
    Path("play.txt").write_text("wait 1\ntype aB\nclick 30 40\nwait 1\n")
    game = "--headless", "--capture", "hooks", "--", "wine", "game.exe", "9", 1000
    assert watch("--script", "play.txt", *game, status=0, **wine) == []
    assert "text a;text B;click 30 40;" in logged()


def test_what_a_person_gives_a_windows_game_is_recorded_and_played_again(wine):
    need("Xvfb", "xdotool")
    build_game()
    hooks, game = ("--headless", "--capture", "hooks"), "wine game.exe 9 120"
    keys = "mousemove 100 100 click 1 sleep 0.3 key a sleep 0.2 key b"
    player = f"({DRAWING}; xdotool {keys}) & exec {game}"
    watch(*hooks, "--record-input", "play.replay", "--", "sh", "-c", player, status=0, **wine)
    assert "text a;text b;" in logged()
    run("wineserver", "--kill", env=wine, status=None)
    watch(*hooks, "--replay", "play.replay", "--", *game.split(), status=0, **wine)
    assert "text a;text b;" in logged()
