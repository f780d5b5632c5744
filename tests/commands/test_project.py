"""init and check."""

import os
import shutil
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import MODEL, PROGRAM, clip, compile_c, edit, glitchwatch, need, results, run, scan
from projects import (
    LATEST,
    bugs,
    check,
    commit,
    fail_once,
    git,
    history,
    latest,
    outside_ci,  # noqa: F401
    small_game,
)
from test_stills import draw, icon
from watching import replay

SETTINGS = Path("glitchwatch/settings.ini")


def corner(x, y, pixel):
    return (255, 0, 255) if x < 30 and y < 30 else pixel


def screenshots(count=3):
    for seed in range(count):
        draw(f"shots/{seed}.png", seed=seed)
    return glitchwatch("init", "shots")


def test_init_makes_tests_of_an_unchanged_game_and_goes_on_after_a_stop():
    need("Xvfb")
    compile_c("tests/programs/rooms.c", "rooms", "-DSDL", "-I/usr/include/SDL2", "-lSDL2")
    start = "init", "--minutes", "0.2", "--keys", "left,right,return", "-m", MODEL, "--", "./rooms"
    with subprocess.Popen([PROGRAM, *start], stderr=subprocess.PIPE, text=True) as first:
        assert any("approving" in line for line in first.stderr)
        first.send_signal(signal.SIGINT)
        assert "init goes on from here" in first.stderr.read()
    routes = {path: path.read_text() for path in Path("glitchwatch/replays").iterdir()}
    assert "is not finished" in check(status=2).stderr

    told = glitchwatch(*start)
    assert "exploring" not in told.stderr and "places in" in told.stdout
    assert routes and all(path.read_text() == text for path, text in routes.items())
    check(status=0)
    assert all(one["baseline"]["frames_compared"] for one in latest()["inputs"])


def test_a_game_is_played_twice_before_it_is_blamed_and_flaky_is_not_green():
    assert "as they repeat: 2 exact" in small_game().stdout
    check("--build", 1, status=0, cwd="data")
    assert {"scores.csv", "report.html", "junit.xml", "summary.md"} <= set(os.listdir(LATEST))

    fail_once()
    told = check("--build", 2, "--jobs", 1, status=2).stdout
    assert "1 of 2 recordings failed once and passed once: flaky" in told
    assert "No bugs found" not in told
    assert "flaky" in ElementTree.parse(LATEST / "junit.xml").find(".//error").get("message")
    assert [bug["flaky"] for bug in history()["bugs"]] == [True]

    Path("once").rmdir()
    SETTINGS.write_text(SETTINGS.read_text().replace("# flaky_passes = false", "flaky_passes = on"))
    assert "flaky" in check("--build", 3, "--test", "docks", status=0).stdout

    Path("data/wall.png").unlink()
    assert "wall.png" in check("--build", 4, status=1).stdout
    assert [one["second_play"] for one in latest()["inputs"]] == ["failed"] * 2
    assert bugs() == {1: "new"}

    # A ticket's command leaves the project's results alone, and serves git bisect.
    command = latest()["inputs"][1]["command"].split()
    glitchwatch(*command[1:], status=1)
    glitchwatch("history", "check", "glitchwatch/history.sqlite", 1, "again", status=1)
    assert len(latest()["inputs"]) == 2

    Path("data/wall.png").write_text("@")
    Path("glitchwatch/replays/sewer.replay").unlink()
    assert "sewer: has a baseline, and is missing" in check(status=2).stderr

    # A new route that crashes becomes no test.
    replay("glitchwatch/replays/pit.replay", 40)
    Path("game.sh").write_text("./loads; kill -SEGV $$\n")
    told = glitchwatch("init", "-m", MODEL).stdout
    assert "pit, which did not play as it should: the game crashed" in told
    assert os.listdir("glitchwatch/set_aside") == ["pit.replay"]
    assert not list(Path("glitchwatch/baselines").rglob("pit*"))


def test_a_bug_has_one_number_in_every_output_and_every_build():
    screenshots()
    draw("shots/2.png", icon, seed=2)
    check("--build", 1, status=1)
    draw("shots/0.png", corner, seed=0)
    told = check("--build", 2, status=1).stdout
    assert [(Path(one["input"]).name, one["bug"]) for one in latest()["events"]] == [
        ("0.png", 2),
        ("2.png", 1),
    ]
    assert [line.split()[0] for line in told.splitlines() if "shots/" in line] == ["2", "1"]
    assert "| 2 | shots/0.png" in (LATEST / "summary.md").read_text()
    assert "Bug 2 shots/0.png" in (LATEST / "junit.xml").read_text()
    assert "<h3>Bug 2 " in (LATEST / "report.html").read_text()
    assert {bug["id"]: bug["tests"] for bug in history()["bugs"]} == {1: ["2.png"], 2: ["0.png"]}
    draw("shots/2.png", seed=2)
    assert "bug 1 is gone" in check("--build", 3, status=1).stderr


def test_a_branch_is_judged_against_its_base():
    need("git")
    git("init", "--quiet", "--initial-branch=main")
    screenshots()
    draw("shots/1.png", icon, seed=1)
    first = commit()
    check(status=1)
    assert latest()["inputs"][0]["tags"] == {"build": first[:10], "commit": first, "branch": "main"}
    assert git("status", "--porcelain") == ""
    assert git("check-attr", "filter", "glitchwatch/game.gwm").endswith("lfs")
    approval, picture = sorted(
        Path("glitchwatch/baselines").rglob("0.png.*"), key=lambda p: p.suffix
    )
    assert git("check-attr", "filter", picture).endswith("lfs")
    assert git("check-attr", "filter", approval).endswith("unspecified")

    # What is not committed says nothing of main.
    draw("shots/0.png", corner, seed=0)
    check(status=1)
    git("checkout", "--quiet", "-b", "art")
    commit()
    assert "1 new bug found" in check(status=1).stdout
    assert bugs() == {1: "on_base", 2: "new"}

    draw("shots/0.png", seed=0)
    pull = {"GITHUB_SHA": "ab" * 20, "GITHUB_HEAD_REF": "main", "GITHUB_BASE_REF": "main"}
    told = check(status=0, env=os.environ | pull).stdout
    assert "also on main" in told and "No new bugs found" in told
    assert latest()["inputs"][0]["tags"]["build"] == "ab" * 5
    check("--tag", "gpu=other", status=1)


def test_shards_are_joined_and_one_that_is_lost_is_not_green():
    screenshots()
    draw("shots/1.png", icon, seed=1)
    for shard, status in (1, 0), (2, 1):
        check("--build", 7, "--shard", f"{shard}/2", "-o", f"parts/{shard}", status=status)
    assert "1.png: is missing" in check("--join", "parts/1", status=2).stderr
    check("--join", "parts", status=1)
    assert len(latest()["inputs"]) == 3 and bugs() == {1: "new"}
    check("--build", 8, "--shard", "2/2", "-o", "parts/2", status=1)
    assert "two builds" in check("--join", "parts", status=2).stderr
    assert not (LATEST / "junit.xml").exists()


def test_what_a_studio_has_already_is_brought_in():
    edit(clip("clean"), "trim=0:0.5", "play/walk.mp4")
    scan("play", status=0)
    glitchwatch("approve", "out", "--baseline", "kept")
    edit(clip("clean"), "trim=0:0.5,drawbox=90:60:140:110:magenta:fill", "play/walk.mp4")
    scan("play", "--baseline", "kept", status=1)
    glitchwatch("known", "known.ini", "out", 1, "--ticket", "ART-3")
    glitchwatch("history", "add", "old.db", "out", "--build", 1)
    draw("art/menu.png")
    Path("rules.ini").write_text("# Ours.\n[ignore_screen]\nscreenshot = art\\menu.png\n")
    brought = "-m", MODEL, "--baseline", "kept", "--known", "known.ini", "--history", "old.db"
    glitchwatch("init", "play", *brought, "-c", "rules.ini")
    for original in "kept", "art":
        shutil.rmtree(original)
    check("--build", 2, status=0)
    assert latest()["model"] and bugs() == {1: "known"}
    assert [(bug["ticket"], bug["builds"]) for bug in history()["bugs"]] == [("ART-3", ["1", "2"])]
    assert "is there already" in glitchwatch("init", "-m", MODEL, status=2).stderr
    Path("glitchwatch/game.gwm").write_text("version https://git-lfs.github.com/spec/v1\n")
    assert "git lfs pull" in check(status=2).stderr


def test_free_play_is_judged_by_the_model_alone_and_never_without_it():
    edit(clip("clean"), "trim=0:0.5", "play/monday.mp4")
    glitchwatch("init", "play", "--free-play", "-m", MODEL)
    edit(clip("missing_texture"), "trim=1.5:3.5,setpts=PTS-STARTPTS", "tuesday/other.mp4")
    check("tuesday", status=1)
    assert results(LATEST)["inputs"][0]["test_name"] == "other.mp4"
    Path("glitchwatch/game.gwm").unlink()
    assert "nothing else judges" in check(status=2).stderr


def test_init_again_approves_only_new_tests():
    screenshots(2)
    draw("shots/1.png", icon, seed=1)
    draw("shots/new.png", seed=9)
    glitchwatch("init")
    check(status=1)
    assert [Path(one["input"]).name for one in latest()["events"]] == ["1.png"]
    assert "says something else" in glitchwatch("init", "--", "true", status=2).stderr


@pytest.mark.parametrize(
    "edited, error",
    [
        ("screenshots = shots\n<<<<<<< HEAD", "line 3: starts a merge conflict"),
        ("screenshots = shots\nformat = 2", "needs a newer glitchwatch"),
    ],
)
def test_bad_settings_are_named(edited, error):
    SETTINGS.parent.mkdir()
    SETTINGS.write_text("[project]\n" + edited)
    assert error in check(status=2).stderr


def test_init_refuses_what_it_cannot_keep():
    assert "start with glitchwatch init" in check(status=2).stderr
    told = glitchwatch("init", "--", "./game", "--password", "hunter22", status=2).stderr
    assert "password" in told and "hunter22" not in told
    assert "none.gwm" in glitchwatch("init", "-m", "none.gwm", "--", "true", status=2).stderr
    assert "neither a folder nor a program" in glitchwatch("init", "shotz", status=2).stderr
    assert os.listdir() == []
    run("mkdir", "-p", "glitchwatch/bin")
    assert "is no project" in glitchwatch("init", "--", "true", status=2).stderr
