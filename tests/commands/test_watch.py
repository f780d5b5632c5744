import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import (
    FAST,
    LIBRARIES,
    PROGRAM,
    ROOT,
    compile_c,
    ffmpeg,
    glitchwatch,
    need,
    results,
    scan,
    scores,
    server,
)
from watching import (
    CALM,
    DRAWING,
    RIGHT_ARROW,
    frame_hashes,
    logged,
    notes,
    recorded,
    replay,
    unseen,
    watch,
)


@pytest.fixture(scope="module")
def tunnel(tmp_path_factory):
    need("Xvfb")
    flags = (
        f"-I{ROOT}/client/c",
        "-I/usr/include/SDL2",
        f"{LIBRARIES}/libglitchwatch.so",
        f"-Wl,-rpath,{LIBRARIES}",
        "-lSDL2",
    )
    return compile_c("examples/opengl/tunnel.c", tmp_path_factory.mktemp("game") / "tunnel", *flags)


def test_frames_are_taken_however_the_swap_is_found_and_state_is_kept():
    compile_c("tests/programs/swaps.c", "swaps")
    for way, environment in (
        ("direct", {}),
        ("dlsym", {}),
        ("proc", {"GLITCHWATCH_PIXEL_BUFFER": "1"}),
    ):
        assert watch("--", "./swaps", way, status=0, **environment) == []
        pixels = ffmpeg(
            "-i",
            recorded(),
            "-vf",
            "scale=1:4:flags=neighbor",
            "-f",
            "rawvideo",
            "-pix_fmt",
            "rgb24",
            "all.rgb",
        ).read_bytes()
        assert [value > 128 for value in pixels[-12:-9] + pixels[-3:]] == [1, 0, 0, 0, 1, 0]
        assert len(recorded().with_suffix(".frames.csv").read_text().splitlines()) == 21
        assert results()["model"] is None


def test_raw_frames_are_every_frame_with_no_loss():
    compile_c("tests/programs/swaps.c", "swaps")
    watch("--raw-frames", "all.ppm", "--", "./swaps", "direct", status=0)
    shape = "-vf", "scale=1:4:flags=neighbor", "-f", "rawvideo", "-pix_fmt", "rgb24"
    pixels = ffmpeg("-f", "ppm_pipe", "-i", "all.ppm", *shape, "all.rgb").read_bytes()
    assert len(pixels) == 20 * 12
    assert list(pixels[-12:-9] + pixels[-3:]) == [255, 0, 0, 0, 255, 0]
    told = watch("--raw-frames", "/dev/full", "--", "./swaps", "direct", status=2)
    assert "/dev/full" in told.stderr


def test_a_crash_an_exit_and_a_hang_come_with_the_last_frames():
    compile_c("tests/programs/swaps.c", "swaps")
    assert watch("--", "./swaps", "direct", "crash", status=1) == [
        ("crash", "the game crashed (Segmentation fault)")
    ]
    assert "data:image/jpeg" in Path("out/report.html").read_text()
    assert watch("--", "sh", "-c", "./swaps direct exit; exit $?", status=1) == [
        ("crash", "the game exited with status 3")
    ]
    assert watch("--timeout", 4, "--", "./swaps", "direct", "hang", status=1) == [
        ("hang", "no frame for 4 seconds")
    ]
    assert "./gone: cannot be started: No such file" in watch("--", "./gone", status=2).stderr
    assert "drew no frame through GLX or EGL" in watch("--", "true", status=2).stderr
    assert (
        "gone.replay: No such file"
        in watch("--replay", "gone.replay", "--", "./swaps", status=2).stderr
    )


def test_a_launcher_hides_neither_the_game_nor_its_crash():
    compile_c("tests/programs/swaps.c", "swaps")
    for launcher in "{} & exit 0", "{} >/dev/null 2>&1 &", "{} | cat", "LD_PRELOAD=libm.so.6 {}":
        assert watch("--", "sh", "-c", launcher.format("./swaps direct crash"), status=1) == [
            ("crash", "the game crashed (Segmentation fault)")
        ]
    watch("--", "sh", "-c", "./swaps direct | cat", status=0)
    assert "launcher" not in notes()


def test_a_launcher_may_set_the_preload_in_any_way():
    compile_c("tests/programs/swaps.c", "swaps")
    for start in (
        "os.environ.update(own); os.system('./swaps direct')",
        "os.waitpid(os.posix_spawnp('./swaps', ['swaps', 'direct'], os.environ | own), 0)",
        "subprocess.run(['./swaps', 'direct'], env=os.environ | own)",
    ):
        script = f"import os, subprocess; own = dict(LD_PRELOAD='libm.so.6'); {start}"
        assert watch("--", sys.executable, "-c", script, status=0) == []


def test_input_that_cannot_be_recorded_or_replayed_is_told_of():
    compile_c("tests/programs/swaps.c", "swaps")
    game = "--", "./swaps", "direct"
    told = glitchwatch("watch", "-o", "out", "--record-input", "a.replay", *game, status=None)
    assert "its input cannot be recorded" in told.stderr and "the replay holds none" in notes()
    keys = replay("keys.replay", 10, f"5 {RIGHT_ARROW.format(1)}")
    watch("--replay", keys, *game, status=2)
    assert "the replay was not played" in unseen()


def test_a_password_in_the_command_is_in_nothing_that_is_kept():
    compile_c("tests/programs/swaps.c", "swaps")
    game = "sh", "-c", 'echo "$@"; ./swaps direct crash', "sh", "--password", "hunter22"
    watch("--", *game, status=1)
    assert "--password HIDDEN" in logged()
    glitchwatch("history", "add", "out/bugs.db", "out", "--build", 1)
    glitchwatch("history", "report", "out/bugs.db", "-o", "out/site")
    files = [path for path in Path("out").rglob("*") if path.is_file()]
    assert [path for path in files if b"hunter22" in path.read_bytes()] == []


def test_seconds_count_play_and_success_ends_a_test():
    compile_c("tests/programs/swaps.c", "swaps")
    Path("wait.ini").write_text(CALM + "[skip]\nto = 1\n")
    game = "--", "./swaps", "direct", "forever"
    glitchwatch("watch", "-o", "out", "-c", "wait.ini", "--seconds", 0.5, *game)
    assert float(scores()[-1]["time"]) >= 1.4
    passing = f"./swaps direct forever & {DRAWING}; echo GLITCHWATCH PASS; wait"
    assert watch("--must-pass", "--", "sh", "-c", passing, status=0) == []
    watch("--fps", 5, "--", "./swaps", "direct", status=0)
    assert "passed over" in results()["verdict"]


def test_named_shots_are_compared_as_screenshots():
    compile_c("tests/programs/swaps.c", "swaps")

    def play(*names, status):
        asking = "".join(f"echo GLITCHWATCH SHOT {name}; " for name in names)
        script = f"./swaps direct & {DRAWING}; {asking}wait"
        return watch(
            "--name", "game", "--baseline", "kept", "--", "sh", "-c", script, status=status
        )

    assert play("main menu", status=1) == [("baseline", "new screenshot, with no baseline")]
    assert [one["test_name"] for one in results()["inputs"]] == ["game", "game/main menu.png"]
    glitchwatch("approve", "out", "--baseline", "kept")
    assert play("main menu", status=0) == []
    (approved,) = Path("kept").rglob("*.png")
    shutil.move(ffmpeg("-i", approved, "-vf", "drawbox=8:8:9:9:white:fill", "other.png"), approved)
    assert [inspector for inspector, _ in play("main menu", status=1)] == ["baseline"]
    assert ("baseline", "missing screenshot") in play("options", status=1)


def test_a_replay_keeps_its_date_and_a_timed_wait_waits():
    compile_c("tests/programs/swaps.c", "swaps")
    script = (
        "import os, threading, time; print('year', time.gmtime().tm_year, flush=True); "
        "before = os.times().elapsed; threading.Event().wait(0.3); "
        "print('waited', os.times().elapsed - before > 0.2, flush=True); "
        "os.execv('./swaps', ['swaps', 'direct'])"
    )
    for date, year in ("1900000000", 2030), ("now", time.gmtime().tm_year):
        watch(
            "--replay",
            replay("a.replay", 5, f"date {date}"),
            "--",
            sys.executable,
            "-c",
            script,
            status=0,
        )
        assert f"year {year}" in logged() and "waited True" in logged()


def test_a_thread_that_a_signal_stops_does_not_hold_the_loaders_lock():
    compile_c("tests/programs/swaps.c", "swaps")
    game = "--", "./swaps", "direct", "stopped"
    assert watch("--timeout", 5, "--replay", replay("a.replay", 300), *game, status=0) == []


def test_a_second_window_or_context():
    compile_c("tests/programs/swaps.c", "swaps")
    assert watch("--", "./swaps", "direct", "panel", status=0) == []
    assert "more than one window" in notes()
    assert len(recorded().with_suffix(".frames.csv").read_text().splitlines()) == 21
    watch("--", "./swaps", "direct", "contexts", status=0, GLITCHWATCH_PIXEL_BUFFER="1")
    assert len(scores()) > 10


def test_a_suites_command_is_the_shells_and_a_stopped_test_does_not_pass():
    compile_c("tests/programs/swaps.c", "swaps")
    suite = '[test]\nname = a\ncommand = "./swaps" direct ; echo "GLITCHWATCH FAIL a # b" # c\n'
    Path("suite.ini").write_text(suite)
    assert watch("--suite", "suite.ini", status=1) == [("assertion", "failed: a # b")]
    for plan in ["--must-pass"], ["--seconds", "1000"]:
        shutil.rmtree("out")
        game = "--fail-on", "never", "--", "./swaps", "direct", "forever"
        with subprocess.Popen([PROGRAM, "watch", "-o", "out", *plan, *game]) as watcher:
            while not any(Path("out/recordings").glob("*.mp4")) and watcher.poll() is None:
                time.sleep(0.02)
            watcher.terminate()
            assert watcher.wait(60) == 2
        assert "before its end" in results()["inputs"][0]["error"]


def test_a_full_disk_keeps_the_replay_and_the_video_so_far(tunnel):
    Path("calm.ini").write_text(CALM)
    with subprocess.Popen(
        [
            PROGRAM,
            "watch",
            "-o",
            "out",
            "--headless",
            "--record-input",
            "play.replay",
            "--",
            tunnel,
        ],
        stderr=subprocess.PIPE,
        text=True,
    ) as watcher:
        while not any(Path("out/recordings").glob("*.mp4")) and watcher.poll() is None:
            time.sleep(0.02)
        room = recorded().stat().st_size + 20_000
        resource.prlimit(watcher.pid, resource.RLIMIT_FSIZE, (room, room))
        assert "cannot be written" in watcher.stderr.read() and watcher.wait(60) == 2
    assert Path("play.replay").read_text().endswith(" end\n")
    scan(recorded(), "-c", "calm.ini", status=0, folder="again")


def test_what_a_player_does_is_replayed_to_the_same_frames_under_load(tunnel):
    need("xdotool")
    focus = "search --sync --name Tunnel windowfocus --sync sleep 0.5"
    keys = "keydown Right sleep 0.3 keyup Right"
    mouse = "mousemove 100 100 mousedown 1 sleep 0.1 mousemove 60 100 sleep 0.1 mouseup 1"
    player = f"(sleep 2; xdotool {focus} {keys} {mouse} sleep 1 key Escape) & exec {tunnel}"
    assert (
        watch("--headless", "--record-input", "play.replay", "--", "sh", "-c", player, status=0)
        == []
    )
    text = Path("play.replay").read_text()
    assert RIGHT_ARROW.format(1) in text and " button 1 1 100 100" in text and " view " in text
    played = frame_hashes()

    with subprocess.Popen(["sha256sum", "/dev/zero"]) as load:
        try:
            assert watch("--headless", "--replay", "play.replay", "--", tunnel, status=0) == []
        finally:
            load.kill()
    assert frame_hashes() == played
    Path("idle.replay").write_text(
        "".join(line for line in text.splitlines(True) if " key " not in line)
    )
    watch(
        "--headless", "--replay", "idle.replay", "--", tunnel, status=0, SDL_VIDEO_X11_FORCE_EGL="1"
    )
    assert frame_hashes() != played


def test_a_suite_with_assertions_a_controller_and_drift(tunnel):
    Path("qa").mkdir()
    replay("qa/right.replay", 60, f"5 {RIGHT_ARROW.format(1)}", f"35 {RIGHT_ARROW.format(0)}")
    replay("qa/pad.replay", 200, "5 pad_axis 0 32767")
    replay("qa/idle.replay", 20)
    replay("qa/lost.replay", 30, *(f"{frame} view {'AAAA////' * 32}" for frame in range(5, 30, 5)))
    tests = "".join(
        f"[test]\nname = {name}\ncommand = {tunnel}\nreplay = {name}.replay\n"
        f"must_pass = {name != 'lost'}\n"
        for name in ("right", "pad", "idle", "lost")
    )
    Path("qa/suite.ini").write_text(tests)
    assert watch("--headless", "--suite", "qa/suite.ini", status=1) == [
        ("assertion", "failed: flew through the wall"),
        ("assertion", "success was never asserted"),
        ("replay_drift", "the replay had drifted by frame 5"),
    ]
    assert results()["events"][0]["start_time"] == pytest.approx(1.85, abs=0.2)
    cases = ElementTree.parse("out/junit.xml").iter("testcase")
    assert [(case.get("name"), len(case.findall("failure"))) for case in cases] == [
        ("right", 0),
        ("pad", 1),
        ("idle", 1),
        ("lost", 1),
    ]
    assert watch("--headless", "--suite", "qa/suite.ini", "--shard", "1/4", status=0) == []


def test_record_train_and_replay_with_a_broken_texture(tunnel):
    watch("--headless", "--replay", replay("long.replay", 450), "--", tunnel, status=0)
    glitchwatch(
        "train", "out/recordings", "-o", "game.gwm", *FAST, "--steps", 150, "--size", "64x48"
    )
    play = "-m", "game.gwm", "--headless", "--replay", replay("short.replay", 120), "--", tunnel
    assert watch(*play, status=0) == []
    assert [inspector for inspector, _ in watch(*play, "--bug", status=1)] == ["regularity"]
    assert 2 <= results()["events"][0]["start_time"] < 2 + 8 / 30  # Within one comparison.

    # The same game through the C API.
    with server("--config", "calm.ini", model="game.gwm") as (address, _):
        watch(
            "--headless",
            "--",
            tunnel,
            "--bug",
            "--frames",
            120,
            status=0,
            GLITCHWATCH_SERVER=address,
        )
    assert "bug at 2." in logged()


def test_ctrl_c_ends_the_game_and_keeps_the_recording(tunnel):
    with subprocess.Popen(
        [PROGRAM, "watch", "-o", "out", "--headless", "--fail-on", "never", "--", tunnel]
    ) as watcher:
        while not any(Path("out/recordings").glob("*.mp4")) and watcher.poll() is None:
            time.sleep(0.1)
        watcher.terminate()
        assert watcher.wait(60) == 0
    assert scores() and recorded().stat().st_size > 1000


def test_the_godot_add_on_finds_the_example_scenes_bug():
    need("godot3", "Xvfb")
    shutil.copytree(ROOT / "examples/godot", "crates")
    game = (
        "--headless",
        "--",
        "godot3",
        "--path",
        "crates",
        "--audio-driver",
        "Dummy",
        "--fixed-fps",
        30,
    )
    home = dict(HOME=str(Path.cwd()), XDG_DATA_HOME=str(Path.cwd()))
    watch("--replay", replay("play.replay", 450), *game, status=0, **home)
    glitchwatch(
        "train", "out/recordings", "-o", "game.gwm", *FAST, "--steps", 400, "--size", "64x48"
    )
    with server("--config", "calm.ini", model="game.gwm") as (address, _):
        watch(
            "--record-input",
            "paced.replay",
            *game,
            status=0,
            GLITCHWATCH_SERVER=address,
            BUG="1",
            SECONDS="7",
            **home,
        )
    bugs = [
        line for line in recorded().with_suffix(".log").read_text().splitlines() if "bug at" in line
    ]
    assert [int(float(line.split()[2])) for line in bugs] == [3]  # The second that shows it.


def test_a_suite_is_approved_and_then_compared(tunnel):
    replay("fly.replay", 100, "fps 30")
    suite = "[test]\nname = level 1: ../docks\ncommand = {} {}\nreplay = fly.replay\n"
    Path("suite.ini").write_text(suite.format(tunnel, ""))
    options = "--headless", "--suite", "suite.ini", "--baseline", "kept"
    assert "has no baseline" in watch(*options, status=2).stderr
    glitchwatch("approve", "out", "--baseline", "kept")
    assert watch(*options, status=0) == []
    Path("suite.ini").write_text(suite.format(tunnel, "--bug"))
    assert [inspector for inspector, _ in watch(*options, status=1)] == ["baseline"]
    (event,) = results()["events"]
    assert abs(event["first_frame"] - 60) <= 1 and abs(event["last_frame"] - 89) <= 1
