"""Comparing recordings with approved runs."""

import json
import random
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import MODEL, by_input, clip, edit, glitchwatch, results, scan

CLEAN = clip("clean")
PATCH = "drawbox=200:60:24:24:red:fill"


def spans(events):
    return [(one["inspector"], one["first_frame"], one["last_frame"]) for one in events]


def short(filters, to, seconds=4):
    return edit(CLEAN, f"trim=end={seconds},{filters}", to)


def with_loading_screen(frames, to):
    """With a bar that fills in that time."""
    return edit(
        CLEAN,
        "split=4[a][b][c][d];[a]trim=end=2[a];[b]trim=2:5,setpts=PTS-STARTPTS[b];"
        "[c]trim=end_frame=1,drawbox=c=navy:t=fill,drawbox=80:60:160:50:white:fill,"
        f"loop={frames}:1,setpts=N/30/TB[c];[d]trim=end_frame=1,scale=16:8,drawbox=c=red:t=fill[d];"
        f"[c][d]overlay=80+140*n/{frames}:160[c];[a][c][b]concat=3",
        to,
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_small_bug_is_found_and_nothing_else_however_the_baseline_was_kept(seed):
    rng = random.Random(seed)
    start, at = rng.randrange(5, 40), rng.randrange(60, 100)
    timing = ["setpts=N/30/TB", "setpts=PTS-STARTPTS,fps=24", "setpts=PTS-STARTPTS,fps=60"][seed]
    short(
        f"select='gte(n,{start})*gte(random(0),0.05)',{timing},"
        f"scale={rng.choice([240, 480])}:-2,eq=gamma={rng.uniform(0.9, 1.15)}",
        "approved.mp4",
        seconds=5,
    )
    short(f"{PATCH}:enable='between(n,{at},{at + 9})'", "tonight.mp4", seconds=5)
    (event,) = scan("tonight.mp4", "--baseline", "approved.mp4", status=1)
    assert event["inspector"] == "baseline"
    assert at <= event["first_frame"] <= at + 2 and at + 7 <= event["last_frame"] <= at + 9
    region = event["region"]
    assert abs(region["left"] * 320 - 200) <= 8 and abs(region["bottom"] * 240 - 84) <= 8
    assert results()["inputs"][0]["baseline"]["frames_compared"] >= 150 - start - 8


def test_one_wrong_frame_is_found_against_an_exact_run():
    short("null", "approved.mp4")
    short(f"{PATCH}:enable='eq(n,70)'", "tonight.mp4")
    events = scan("tonight.mp4", "--baseline", "approved.mp4", status=1)
    assert spans(events) == [("baseline", 70, 70)]


def test_a_late_start_a_shift_and_other_loading_times_are_no_bugs():
    shift = "format=rgb24,pad=iw+1:ih+1:1:1,crop=iw-1:ih-1:0:0,format=yuv420p"
    edit(CLEAN, f"trim=start=6,setpts=PTS-STARTPTS,{shift}", "tonight/late.mp4")
    Path("approved").mkdir()
    shutil.copy(CLEAN, "approved/late.mp4")
    for name, tonight, approved in ("quick", 40, 130), ("slow", 130, 40):
        with_loading_screen(tonight, f"tonight/{name}.mp4")
        with_loading_screen(approved, f"approved/{name}.mkv")
    assert scan("tonight", "--baseline", "approved", status=0) == []
    for one in results()["inputs"]:
        assert one["baseline"]["frames_compared"] == one["frames"]


def test_other_play_is_said_once_and_a_wrong_picture_is_not_other_play():
    for name in "other", "cut", "background":
        short("null", f"approved/{name}.mp4", seconds=6)
    elsewhere = (
        "split[a][b];[a]trim=end=2[a];[b]trim=6:10,setpts=PTS-STARTPTS,hflip[b];[a][b]concat"
    )
    edit(CLEAN, elsewhere, "tonight/other.mp4")
    short("null", "tonight/cut.mp4", seconds=2)
    short("drawbox=0:0:iw:ih*0.7:green:fill", "tonight/background.mp4", seconds=6)
    assert spans(scan("tonight", "--baseline", "approved", status=1)) == [
        ("baseline", pytest.approx(0, abs=1), 179),
        ("replay_drift", 59, 59),
        ("replay_drift", 60, 60),
    ]
    assert [one["baseline"]["frames_compared"] for one in results()["inputs"]] == [180, 60, 60]


def test_masks_and_the_noise_of_several_runs_excuse_only_their_own_places():
    def run(colour, to, more="null"):
        return short(f"drawbox=10:10:40:30:{colour}:fill,{more}", to, seconds=3)

    run("white", "a.mp4")
    run("blue", "b.mp4")
    run("0x8080ff", "clock.mp4")
    run("yellow", "other_look.mp4")
    run("0x8080ff", "bug.mp4", f"{PATCH}:enable='gte(n,60)'")
    Path("mask.ini").write_text("[mask]\nright = 0.2\nbottom = 0.2\n")
    assert spans(scan("clock.mp4", "--baseline", "a.mp4", status=1)) == [("baseline", 0, 89)]
    for excuse in ("-c", "mask.ini"), ("--baseline", "b.mp4"):
        events = scan("bug.mp4", "--baseline", "a.mp4", *excuse, status=1)
        assert spans(events) == [("baseline", 60, 89)]
    events = scan("other_look.mp4", "--baseline", "a.mp4", "--baseline", "b.mp4", status=1)
    assert spans(events) == [("baseline", 0, 89)]


def test_an_exact_test_is_held_to_a_digit_a_line_and_a_shade():
    def hud(to, shade="0x303840", line="white", stroke=0):
        """A panel with a seven-segment 0 or 8, and a line of one pixel."""
        parts = (
            f"20:20:300:120:{shade}:fill",
            "40:40:10:16:white:2",
            f"40:47:{10 * stroke or 1}:2:white:fill",
            f"60:110:200:1:{line}:fill",
        )
        boxes = ",".join(f"drawbox={part}" for part in parts)
        short(f"scale=640:480,format=yuv444p,{boxes},format=yuv420p", to, seconds=2)

    for name in "digit", "line", "shade", "same":
        hud(f"approved/{name}.mp4")
    hud("tonight/digit.mp4", stroke=1)
    hud("tonight/line.mp4", line="0x303840")
    hud("tonight/shade.mp4", shade="0x384048", line="white")
    edit("approved/same.mp4", "null", "tonight/same.mp4")
    assert list(by_input(scan("tonight", "--baseline", "approved", status=1))) == [
        "digit",
        "line",
        "shade",
    ]


def test_a_bug_that_the_model_sees_too_is_one_event_and_approving_it_needs_no_training():
    blackout = "drawbox=c=black:t=fill:enable='between(n,60,80)'"
    short(blackout, "tonight/run.mp4")
    short("null", "approved/run.mp4")
    options = "tonight", "-m", MODEL, "--baseline", "approved"
    (event,) = scan(*options, status=1)
    assert spans([event]) == [("baseline", 60, 80)]
    assert "regularity" in event["also_seen_by"] and event["min_regularity"] < 0.5

    glitchwatch("known", "known.ini", "out", 1, "--ticket", "GFX-1")
    glitchwatch("merge", "out", "-o", "merged", "--known", "known.ini")
    assert results("merged")["events"][0]["ticket"] == "GFX-1"
    assert 'class="difference"' in Path("merged/report.html").read_text()
    told = glitchwatch("approve", "merged", "--baseline", "approved", status=2)
    assert "run.mp4: it has a fault" in told.stderr
    glitchwatch("approve", "merged", "run.mp4", "--baseline", "approved")
    assert scan(*options, status=0) == []


def test_a_test_with_no_baseline_says_so_and_is_no_pass():
    for name in "old", "new":
        short("null", f"tonight/{name}.mp4", seconds=1)
    told = glitchwatch("scan", "tonight", "--baseline", "kept", "-o", "out", status=2)
    assert "Nothing was checked. No baseline for 2 of 2 recordings." in told.stdout
    glitchwatch("approve", "out", "old.mp4", "--baseline", "kept")
    scan("tonight", "--baseline", "kept", status=2)
    assert "No baseline for 1 of 2 recordings." in results()["verdict"]
    cases = ElementTree.parse("out/junit.xml").iter("testcase")
    assert [[part.tag for part in case] for case in cases] == [["error"], []]
    Path("tonight/new.mp4").rename("new.mp4")
    Path("tonight/old.mp4").rename("tonight/other.mp4")
    assert (
        "old.mp4"
        in glitchwatch("scan", "tonight", "--baseline", "kept", "-o", "out", status=2).stderr
    )


def test_a_baseline_that_cannot_be_read_is_an_error():
    def refusal(*arguments):
        return glitchwatch("scan", *arguments, "-o", "out", status=2).stderr

    short("null", "run.mp4", seconds=1)
    assert "gone.mp4" in refusal("run.mp4", "--baseline", "gone.mp4")
    assert "give a folder" in refusal("run.mp4", CLEAN, "--baseline", "run.mp4")
    Path("text.mp4").write_text("no video")
    assert "its baseline: text.mp4" in refusal("run.mp4", "--baseline", "text.mp4")

    scan("run.mp4", status=0)
    glitchwatch("approve", "out", "--baseline", "kept")
    (video,) = Path("kept").rglob("*.mp4")
    video.write_text("version https://git-lfs.github.com/spec/v1\n")
    assert "git lfs pull" in refusal("run.mp4", "--baseline", "kept")
    approval = Path("kept/general/run.mp4.approval.json")
    kept = json.loads(approval.read_text())
    approval.write_text(json.dumps(kept | {"format": 2}))
    assert "needs a newer glitchwatch" in refusal("run.mp4", "--baseline", "kept")
    kept["runs"][0]["file"] = "../../run.mp4"
    approval.write_text(json.dumps(kept))
    assert "not beside it" in glitchwatch("approve", "out", "--baseline", "kept", status=2).stderr
    assert Path("run.mp4").exists()


def test_two_tests_whose_baselines_are_links_to_one_file():
    approved = short("null", "approved.mp4", seconds=1)
    for folder in "tonight", "baselines":
        Path(folder).mkdir()
    for name in "a.mp4", "b.mp4":
        shutil.copyfile(approved, Path("tonight", name))
        Path("baselines", name).symlink_to(Path(approved).resolve())
    scan("tonight", "--baseline", "baselines", status=0)
    assert [one["baseline"]["frames_compared"] for one in results()["inputs"]] == [30, 30]
