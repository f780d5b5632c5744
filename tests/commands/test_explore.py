"""`explore`, scripts, and input for games with no SDL, on the game in tests/programs/rooms.c."""

import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import FAST, compile_c, ffmpeg, glitchwatch, need, results
from watching import CALM, DRAWING, frame_hashes, logged, notes, unseen, watch

# A busy machine must not be taken for a bug. The rules of stillness stay on.
STEADY = "[hitch]\nenabled = no\n[low_frame_rate]\nenabled = no\n[text]\nenabled = no\n"
START = "wait 1\npress return\n"


@pytest.fixture(scope="module")
def rooms(tmp_path_factory):
    need("Xvfb")
    folder = tmp_path_factory.mktemp("rooms")
    flags = "-O2", "-lSDL2", "-lGL", "-lX11"
    return {
        way: compile_c("tests/programs/rooms.c", folder / way, f"-D{way.upper()}", *flags)
        for way in ("sdl", "glx", "xlib")
    }


def explore(*arguments, status, folder="out", **environment):
    Path("steady.ini").write_text(STEADY)
    options = "-o", folder, "-c", "steady.ini", "--headless", "--fps", 15
    return glitchwatch("explore", *options, *arguments, status=status, env=os.environ | environment)


def script(text):
    Path("start.txt").write_text(text)
    return "--script", "start.txt"


def printed(folder="out"):
    return "".join(log.read_text() for log in sorted(Path(folder, "recordings").glob("*.log")))


def replays(folder="out"):
    return {file.name: file.read_text() for file in Path(folder, "replays").iterdir()}


def found(folder="out"):
    return [(event["inspector"], event["look"]) for event in results(folder)["events"]]


def draw_start_button():
    """As the menu shows it, with a margin of its background."""
    boxes = "drawbox=4:4:80:22:0x30A030:fill,drawbox=14:12:60:6:white:fill"
    ffmpeg("-f", "lavfi", "-i", "color=0x203060:88x30", "-vf", boxes, "-frames:v", 1, "button.png")


@contextmanager
def shared_display():
    command = "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield ":" + screen.stdout.readline().strip()
        finally:
            screen.terminate()


def test_it_gets_past_the_menu_and_its_routes_can_be_approved_and_played_again(rooms):
    Path("home").mkdir()
    keys = "--keys", "Left,right, up,down,enter,q"
    explore("--seconds", 60, *keys, "--", rooms["sdl"], status=0, HOME=str(Path("home").resolve()))
    assert len(set(re.findall(r"room \d", printed()))) >= 4
    assert printed().count("quit by key") <= 1 and printed().count("quit by menu") <= 1
    assert "found a save" not in printed() and not list(Path("home").iterdir())
    assert Path("out/coverage.png").read_bytes().startswith(b"\x89PNG")
    seconds, places = Path("out/coverage.csv").read_text().split()[-1].split(",")
    assert float(seconds) <= 75 and int(places) > 30

    glitchwatch("approve", "out", "--baseline", "approved")
    suite = "--suite", "out/suite.ini", "--headless", "-c", "steady.ini", "--baseline", "approved"
    glitchwatch("watch", *suite, "-o", "again", env=os.environ | {"HOME": "home"})
    assert {test["input"] + ".replay" for test in results("again")["inputs"]} == set(replays())
    assert set(re.findall(r"room \d", printed("again"))) == set(re.findall(r"room \d", printed()))
    assert not list(Path("home").iterdir())


def test_it_glances_at_the_pause_menu_unless_it_has_only_one_run(rooms):
    keys, game = ("--keys", "left,right,up,down,escape"), ("--", rooms["sdl"])
    explore(*script(START), *keys, "--seconds", 30, *game, status=0)
    assert re.findall("paused|resumed", printed()) == ["paused", "resumed"]
    once = *script(START + "explore 30\n"), "-c", "steady.ini", "--headless", "--fps", 15
    glitchwatch("watch", *once, "-o", "once", *game)
    assert "room 0" in printed("once") and "paused" not in printed("once")


def test_a_seed_gives_the_same_routes_with_sdl_or_without(rooms):
    for folder, way, seed in ("a", "sdl", 1), ("b", "glx", 1), ("c", "sdl", 2):
        play = *script(START), "--seconds", 6, "--seed", seed, "--", rooms[way]
        explore(*play, status=0, folder=folder)
    assert replays("a") == replays("b") != replays("c")


def test_a_crash_is_reported_with_a_shorter_replay_that_shows_it_again(rooms):
    game = "--", rooms["glx"], "crash"
    play = *script(START), "--keys", "right,a,s,d"
    told = explore(*play, "--seconds", 8, "--hunt-seconds", 8, *game, status=1)
    assert set(found()) == {("crash", "the game crashed (Segmentation fault)")}
    assert "out/shortest/bug-1.replay" in told.stdout
    crashed_at = min(event["last_frame"] for event in results()["events"])
    shortest = Path("out/shortest/bug-1.replay").rename("shortest.replay")
    assert watch("--headless", "--replay", shortest, *game, status=1)[0][0] == "crash"
    assert results()["events"][0]["last_frame"] < crashed_at


def test_with_a_model_of_its_own_play_it_finds_a_stain_and_the_way_there(rooms):
    play = *script(START), "--keys", "right,left", "--seconds", 20
    explore(*play, "--", rooms["sdl"], status=0, folder="clean")
    quickly = "--steps", 150, "--size", "64x48", "-c", "steady.ini", *FAST
    glitchwatch("train", "clean/recordings", "-o", "rooms.gwm", *quickly)
    game = "-m", "rooms.gwm", "--", rooms["sdl"], "stain"
    explore(*play, "--hunt-seconds", 20, *game, status=1)
    assert {inspector for inspector, _ in found()} == {"regularity"}
    shortest = Path("out/shortest/bug-1.replay").rename("shortest.replay")
    assert watch("--headless", "--replay", shortest, *game, status=1)[0][0] == "regularity"
    assert "room 2" in logged()


def test_a_picture_that_no_key_moves_has_frozen(rooms):
    play = *script(START + "hold right 5\n"), "--seconds", 3, "--hunt-seconds", 0
    explore(*play, "--", rooms["sdl"], "freeze", status=1)
    assert [inspector for inspector, _ in found()] == ["frozen"]


def test_a_game_that_cannot_be_explored_does_not_pass(rooms):
    play = *script("wait 1\npress q\nwait 1\n"), "--seconds", 5, "--", rooms["sdl"]
    assert "explored for only 0 of 5 seconds" in explore(*play, status=1).stderr
    assert "start.txt, line 2: the game ended" in found()[0][1]
    wrong = explore("--seconds", 5, "--keys", "left,rihgt", "--", rooms["sdl"], status=2)
    assert "'rihgt' is no key" in wrong.stderr and list(replays()) == ["route-01.replay"]


@pytest.mark.parametrize("way", ["sdl", "glx"])
def test_a_script_plays_in_a_suite_and_is_recorded_as_a_replay(rooms, way):
    draw_start_button()
    lines = "click on button.png\ntype Hi!\nhold down 1.2 s\nshot second room\nturn 70 0\nwait 0.2"
    script(lines)
    game = f"{rooms[way]} capture"
    Path("suite.ini").write_text(f"[test]\nname = tour\ncommand = {game}\nscript = start.txt\n")
    assert watch("--headless", "--suite", "suite.ini", status=0, HOME=".") == []
    heard = "click 80 45\nstart\nroom 0\ntext H\ntext i\ntext !\nroom 3\n"
    assert heard in logged() and logged().endswith("turned 70\n")
    shot = Path("out/shots/tour/second room.png").read_bytes()

    run = "--headless", "--name", "tour", "--", *game.split()
    watch("--script", "start.txt", "--record-input", "tour.replay", *run, status=0, HOME=".")
    played = frame_hashes()
    assert watch("--replay", "tour.replay", *run, status=0, HOME=".") == []
    assert frame_hashes() == played and Path("out/shots/tour/second room.png").read_bytes() == shot


def test_a_wait_that_runs_out_fails_with_a_picture(rooms):
    draw_start_button()
    play = *script(START + "wait for button.png 1\npress q\n"), "--headless", "--", rooms["sdl"]
    failure = "failed: start.txt, line 3: button.png did not show in 1 seconds"
    assert watch(*play, status=1, HOME=".") == [("assertion", failure)]
    assert "quit" not in logged() and "/9j/" in Path("out/evidence.jsonl").read_text()


def test_seconds_count_from_the_end_of_a_script_which_may_go_on_to_explore(rooms):
    for lines in START, START + "explore":
        watch(
            *script(lines), "--seconds", 1.5, "--headless", "--", rooms["sdl"], status=0, HOME="."
        )
        assert results()["inputs"][0]["frames"] > 30 * (1.2 + 1.5) - 2
    assert "found a save" not in logged()


def test_a_letter_that_x_cannot_type_is_not_passed_over(rooms):
    watch(*script("type é"), "--headless", "--", rooms["glx"], status=2, HOME=".")
    assert "missed 1 input" in unseen()


def test_a_game_that_cannot_be_hooked_is_played_loosely_and_said_to_be(rooms):
    draw_start_button()
    game = "--capture", "window", "--", rooms["xlib"]
    explore(*script("click button.png"), "--seconds", 1, "--keys", "right", *game, status=None)
    assert "start" in printed() and "its replay is loose" in notes()
    Path("out/replays/route-01.replay").rename("loose.replay")
    watch("--headless", "--replay", "loose.replay", "--", rooms["xlib"], status=None)
    assert "start" in logged() and "its replay is loose" in notes()


def test_what_a_person_gives_an_x_window_is_recorded(rooms):
    need("xdotool")
    focus = "search --sync --name Rooms windowfocus --sync mousemove 100 80 sleep 0.5"
    play = (
        "key a sleep 0.2 mousemove_relative 30 0 sleep 0.2 mousemove_relative 12 0 sleep 0.2 key q"
    )
    player = f"({DRAWING}; xdotool {focus} {play}) & exec {rooms['glx']} capture"
    options = {"status": 0, "HOME": "."}
    watch("--headless", "--record-input", "play.replay", "--", "sh", "-c", player, **options)
    heard = "text a\nturned 30\nturned 42\n"
    assert heard in logged()
    watch("--headless", "--replay", "play.replay", "--", rooms["glx"], "capture", **options)
    assert heard in logged()


def test_no_other_window_gets_input_or_is_listened_to(rooms):
    need("xdotool")
    Path("calm.ini").write_text(CALM)
    with shared_display() as display, open("other.log", "w") as other_log:
        environment = {"DISPLAY": display, "HOME": "."}
        # The other lies under the game, and has the focus.
        with subprocess.Popen([rooms["xlib"]], env=environment, stdout=other_log) as other:
            try:
                focus = "xdotool search --sync --name Rooms windowfocus --sync".split()
                subprocess.run(focus, env=os.environ | environment, check=True, timeout=60)
                play = *script("wait 0.5\ntype ab\nclick 80 45"), "--", rooms["glx"]
                watch(*play, status=0, **environment)
                assert logged().endswith("text a\ntext b\nclick 80 45\nstart\nroom 0\n")
                assert Path("other.log").read_text() == ""

                typist = f"({DRAWING}; xdotool key p) & exec {rooms['glx']}"
                record = "--record-input", "play.replay", "--seconds", 2, "--", "sh", "-c", typist
                watch(*record, status=0, **environment)
                assert Path("other.log").read_text() == "text p\n"
                assert " key " not in Path("play.replay").read_text()
            finally:
                other.kill()
