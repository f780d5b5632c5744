"""Whatever a model excuses is one picture or one menu, and can be taken back."""

import json
import shutil
from pathlib import Path

from conftest import DEMO_MODEL, FAST, by_input, clip, edit, glitchwatch, scan


def paused(at, seconds, to, length=2, menu=False):
    """Play from a little before that frame, which is held."""
    held = f"trim=start_frame={at - 15},loop={30 * seconds}:1:15,setpts=N/30/TB"
    if menu:
        panel = "mandelbrot=s=120x90,trim=end_frame=1"
        shown = f"between(n,15,{15 + 30 * seconds})"
        held += f"[play];{panel}[menu];[play][menu]overlay=100:70:enable='{shown}'"
    return edit(clip("clean"), f"{held},trim=end={length + seconds}", to)


def excuse(events):
    keys = "input", "inspector", "first_frame", "severity"
    marks = [{key: event[key] for key in keys} | {"not_a_bug": True} for event in events]
    Path("marks.json").write_text(json.dumps({"kind": "marks", "format": 1, "marks": marks}))
    glitchwatch("learn", "marks.json", "out", "-m", "game.gwm")


def excuses():
    return glitchwatch("excuses", "list", "game.gwm").stdout.splitlines()[:-1]


def test_a_mark_excuses_its_own_pause_until_it_is_removed():
    shutil.copy(DEMO_MODEL, "game.gwm")
    before = excuses()
    paused(20, 4, "play/pause.mp4")
    events = scan("play", "-m", "game.gwm", status=1)
    excuse(events)
    excuse(events)
    added = [line for line in excuses() if line not in before]
    assert len(added) == len(events) and all("pause.mp4 at 0:0" in line for line in added)
    paused(230, 2, "play/freeze.mp4")
    assert list(by_input(scan("play", "-m", "game.gwm", status=1))) == ["freeze"]

    ids = [line.split()[0] for line in added]
    refused = glitchwatch("excuses", "remove", "game.gwm", *ids, "typo", status=2)
    assert "game.gwm: has no excuse 'typo'" in refused.stderr and excuses() != before
    glitchwatch("excuses", "remove", "game.gwm", *ids)
    assert list(by_input(scan("play", "-m", "game.gwm", status=1))) == ["freeze", "pause"]


def test_a_mark_on_a_blackout_excuses_no_other():
    shutil.copy(DEMO_MODEL, "game.gwm")
    black = "drawbox=c=black:t=fill:enable='between(n,30,35)'"
    edit(clip("clean"), f"trim=0:2,{black}", "play/door.mp4")
    excuse(scan("play", "-m", "game.gwm", status=1))
    edit(clip("clean"), f"trim=7:9,{black}", "play/bug.mp4")
    assert list(by_input(scan("play", "-m", "game.gwm", status=1))) == ["bug"]


def test_a_pause_in_training_excuses_no_freeze_elsewhere():
    paused(20, 5, "play/pause.mp4", length=9)
    glitchwatch("train", "play", "-o", "game.gwm", *FAST, "--steps", 1, "--size", "32x32")
    paused(230, 2, "play/freeze.mp4")
    Path("rules.ini").write_text("[regularity]\nenabled = no\n[model_fit]\nenabled = no\n")
    events = scan("play", "-m", "game.gwm", "-c", "rules.ini", status=1)
    assert by_input(events) == {"freeze": ["frozen"]}


def test_a_pause_menu_that_training_saw_twice_is_known_over_any_place():
    paused(20, 2, "clean/first.mp4", menu=True)
    paused(120, 1, "clean/second.mp4", menu=True)
    footage = "clean", clip("clean")
    glitchwatch("train", *footage, "-o", "game.gwm", *FAST, "--steps", 1, "--size", "96x72")
    paused(230, 2, "play/pause.mp4", menu=True)
    paused(230, 2, "play/freeze.mp4")
    paused(230, 5, "play/stuck.mp4", menu=True)
    Path("rules.ini").write_text("[regularity]\nenabled = no\n[model_fit]\nenabled = no\n")
    arguments = "play", "-m", "game.gwm", "-c", "rules.ini"
    assert by_input(scan(*arguments, status=1)) == {"freeze": ["frozen"], "stuck": ["frozen"]}

    (line,) = [line for line in excuses() if "the menu of first.mp4 at 0:00" in line]
    glitchwatch("excuses", "remove", "game.gwm", line.split()[0])
    assert list(by_input(scan(*arguments, status=1))) == ["freeze", "pause", "stuck"]
