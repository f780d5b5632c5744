"""Comparing a test that is a tick out from its approved run."""

import json
import random
from pathlib import Path

import pytest
from conftest import by_input, clip, edit, ffmpeg, glitchwatch, results, scan

BAR = "drawbox=12:208:90:12:red:fill,drawbox=42:208:3:12:black:fill,drawbox=72:208:3:12:black:fill"
LABEL = "drawbox=240:10:60:3:yellow:fill,drawbox=240:18:40:3:yellow:fill"
BAD_LABEL = (
    "drawbox=240:8:3:16:yellow:fill,drawbox=256:8:3:16:yellow:fill,drawbox=272:8:3:16:yellow:fill"
)
FLAT_WALL = "drawbox=330:100:90:70:0x806020:fill"


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """A wide picture of three places under a plain sky, with a crate."""
    places = "select='not(mod(n,100))',crop=240:150:40:50,scale=260:200,tile=3x1,eq=gamma=1.6"
    more = "pad=iw:ih+70:0:70:0x60a0e0,drawbox=200:150:40:40:0x2030c0:fill"
    return ffmpeg(
        "-i",
        clip("clean"),
        "-vf",
        f"{places},{more}",
        "-frames:v",
        1,
        tmp_path_factory.mktemp("world") / "world.png",
    )


def fly(world, to, seed, scene="null", hud=f"{BAR},{LABEL}", clouds=False, wait=0, out=None):
    """Six seconds over the world. Each run is its own part of a tick out."""
    rng = random.Random(seed)
    if clouds:
        for left in range(0, 780, 130):
            scene += (
                f",drawbox={left + rng.randrange(80)}:{rng.randrange(30, 45)}:50:20:0xf0f0f8:fill"
            )
    out = out or (seed % 3) * 2
    camera = f"crop=320:240:'5*max(n-{wait},0)+{out}':10"
    filters = f"format=yuv444p,{scene},{camera},{hud},format=yuv420p"
    source = "-loop", 1, "-r", 15, "-i", world, "-frames:v", 90 + wait
    return ffmpeg(*source, "-vf", filters, "-preset", "ultrafast", "-crf", 22, to)


def night(*options, status):
    return scan("tonight", "--baseline", "kept", *options, status=status)


def approve(*arguments):
    glitchwatch("approve", "out", "fly.mp4", *arguments, "--baseline", "kept")


def test_five_nights(world):
    def history(build):
        glitchwatch("history", "add", "bugs.db", "out", "--build", build)
        glitchwatch("history", "report", "bugs.db", "-o", "site")
        bugs = json.loads(Path("site/history.json").read_text())["bugs"]
        assert len({bug["title"] for bug in bugs}) == len(bugs)
        return [bug["status"] for bug in sorted(bugs, key=lambda bug: bug["id"])]

    fly(world, "tonight/fly.mp4", 0)
    night(status=2)
    approve()

    fly(world, "tonight/fly.mp4", 1)
    assert night(status=0) == []
    assert history(1) == []

    fly(world, "tonight/fly.mp4", 2, FLAT_WALL)
    (wall,) = night(status=1)
    assert wall["look"].startswith("flat, ") and history(2) == ["new"]

    fly(world, "tonight/fly.mp4", 4, FLAT_WALL, f"{BAR},{BAD_LABEL}")
    (label,) = [event for event in night(status=1) if not event["look"].startswith("flat, ")]
    assert label["look"].endswith("top right, fixed to the screen")
    assert label["region"]["left"] > 0.7 and label["region"]["bottom"] < 0.15
    assert history(3) == ["open", "new"]

    art = "drawbox=200:150:40:40:0x20c040:fill"
    fly(world, "tonight/fly.mp4", 5, art)
    (crate,) = night(status=1)
    assert crate["look"].startswith("recoloured, ") and history(4) == ["fixed", "fixed", "new"]
    approve()

    fly(world, "tonight/fly.mp4", 7, art)
    assert night(status=0) == [] and history(5) == ["fixed"] * 3


def test_what_has_really_moved_or_gone_is_not_warped_away(world):
    changes = {
        "moved": dict(scene="split[a][b];[b]crop=80:80:170:130[b];[a][b]overlay=184:130"),
        "gone": dict(hud=LABEL),
    }
    for name, change in changes.items():
        fly(world, f"approved/{name}.mp4", 0)
        fly(world, f"tonight/{name}.mp4", 1, **change)
    looks = by_input(scan("tonight", "--baseline", "approved", status=1), "look")
    assert looks["gone"] == ["gone, bottom left, fixed to the screen"] and looks["moved"]
    assert all(one["baseline"]["loose"] for one in results()["inputs"])


def test_one_blurred_wall_is_found_though_the_rest_is_sharp(world):
    def wall(filters):
        bricks = f"crop=150:100:270:110,drawgrid=w=5:h=4:c=white@0.15,{filters}"
        return f"split[a][b];[b]{bricks}[b];[a][b]overlay=270:110"

    fly(world, "approved/fly.mp4", 0, wall("null"))
    fly(world, "tonight/fly.mp4", 1, wall("avgblur=2"))
    events = scan("tonight", "--baseline", "approved", status=1)
    assert all(event["region"]["top"] > 0.3 for event in events)


def test_a_camera_that_is_out_for_a_second_now_and_then_is_loose(world):
    fly(world, "approved/fly.mp4", 0)
    fly(world, "tonight/fly.mp4", 0, out="2*lt(mod(n,24),12)")
    assert scan("tonight", "--baseline", "approved", status=0) == []
    assert results()["inputs"][0]["baseline"]["loose"]


def test_clouds_are_learned_and_blind_nothing_and_outlive_an_approval(world):
    for seed in range(3):
        fly(world, "tonight/fly.mp4", seed, clouds=True)
        night("--tag", "build=7", status=None)
        if seed == 1:
            assert "very same build" in "".join(results()["inputs"][0]["notes"])
        approve("--add")
    fly(world, "tonight/fly.mp4", 4, clouds=True)
    assert night(status=0) == []
    assert "differ from itself, mostly at the top" in results()["inputs"][0]["notes"][0]

    sun = "drawbox=380:24:36:36:orange:fill"
    fly(world, "tonight/fly.mp4", 5, sun, clouds=True)
    assert len({event["bug"] for event in night(status=1)}) == 1
    approve()
    fly(world, "tonight/fly.mp4", 7, sun, clouds=True)
    assert night(status=0) == []


def test_a_regression_that_grows_a_little_each_night_is_not_learned(world):
    fly(world, "tonight/fly.mp4", 0)
    night(status=2)
    approve()
    for seed, side in enumerate((6, 10, 14, 18, 24, 32), 1):
        fly(world, "tonight/fly.mp4", seed, f"drawbox=400:30:{side}:{side}:white:fill")
        events = night(status=None)
    assert events and all('"one"' not in file.read_text() for file in Path("kept").rglob("*noise*"))


def test_a_view_that_moves_only_beside_a_window_and_only_now_and_then_is_loose(world):
    def play(to, late):
        bursts = f"7*(6*floor(n/22)+clip(mod(n,22)-16+{late},0,6))"
        window = "drawbox=0:0:284:240:0x907850:fill,drawgrid=w=40:h=30:c=black"
        filters = f"format=yuv444p,crop=320:240:'{bursts}':10,{window},format=yuv420p"
        ffmpeg("-loop", 1, "-r", 15, "-i", world, "-frames:v", 110, "-vf", filters, "-crf", 18, to)

    play("approved/fly.mp4", 0)
    play("tonight/fly.mp4", 0.5)
    assert scan("tonight", "--baseline", "approved", status=0) == []
    assert results()["inputs"][0]["baseline"]["loose"]


def test_a_tear_is_not_warped_away(world):
    fly(world, "approved/fly.mp4", 0)
    stale = "[b]tpad=1:start_mode=clone[stale]"
    below = "between(N,40,60)*gt(Y/H,0.35+0.25*mod(N,3))"
    tear = f"split[a][b];{stale};[a][stale]blend=all_expr='if({below},B,A)':shortest=1"
    edit(fly(world, "whole.mp4", 1), tear, "tonight/fly.mp4")
    (event,) = scan("tonight", "--baseline", "approved", status=1)
    assert event["look"].startswith("torn, ") and results()["inputs"][0]["baseline"]["loose"]
    assert 38 <= event["first_frame"] < event["last_frame"] <= 61


def test_a_sprite_that_rests_here_and_there_is_one_bug(world):
    def play(to, colour):
        ship = f"color={colour}:28x28:15,drawbox=8:8:12:12:white:fill[ship]"
        stops = "30+80*floor(n/45)+80*clip(mod(n,45)-30,0,15)/15"
        scene = f"{ship};[0]crop=320:240:'3*n':10[view];[view][ship]overlay='{stops}':100"
        source = "-loop", 1, "-r", 15, "-i", world, "-frames:v", 135
        ffmpeg(*source, "-filter_complex", f"{scene},format=yuv420p", "-crf", 18, to)

    play("approved/fly.mp4", "blue")
    play("tonight/fly.mp4", "yellow")
    events = scan("tonight", "--baseline", "approved", status=1)
    assert len({event["bug"] for event in events}) == 1
    assert not any("fixed to the screen" in event["look"] for event in events)


def test_a_replay_that_loads_sooner_and_so_gets_further_passes(world):
    for to, wait in ("approved", 40), ("tonight", 12):
        edit(fly(world, "whole.mp4", 0, wait=wait), "trim=end_frame=100", f"{to}/fly.mp4")
    assert scan("tonight", "--baseline", "approved", status=0) == []
    assert "after the approved run's end" in "".join(results()["inputs"][0]["notes"])
