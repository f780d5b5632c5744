import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

from conftest import (
    FAST,
    MODEL,
    by_input,
    clip,
    edit,
    ffmpeg,
    glitchwatch,
    results,
    scan,
    scores,
    server,
)

CHECKS = "geq='255*mod(floor(X/14)+floor(Y/14),2)':128:128,format=yuv420p"


def checked(source, start, to):
    """One kind of bug, for a second from `start`."""
    patch = f"nullsrc=140x110:d=10,{CHECKS}[patch]"
    return edit(
        source, f"{patch};[0][patch]overlay=30:40:enable='between(t,{start},{start + 1})'", to
    )


def cases(folder):
    tree = ElementTree.parse(Path(folder, "junit.xml"))
    return {
        (case.get("classname"), case.get("name")): [child.tag for child in case]
        for case in tree.iter("testcase")
    }


def test_a_known_bug_passes_later_and_its_like_elsewhere_fails():
    scan(
        checked(clip("clean"), 2, "monday/run.mp4").parent,
        "-m",
        MODEL,
        "--tag",
        "level=dm1",
        status=1,
        folder="first",
    )
    glitchwatch("known", "known.ini", "first", 1, "--ticket", "GAME-7", "--expires", "2999-01-01")
    policy = "-m", MODEL, "--known", "known.ini"

    later = checked(clip("clean"), 2.3, "later.mp4")
    edit(later, "trim=0.5,setpts=PTS-STARTPTS,scale=640:480", "tuesday/run.mp4")
    (event,) = scan("tuesday", *policy, status=0)
    assert (event["status"], event["ticket"]) == ("known", "GAME-7")
    assert cases("out") == {
        ("glitchwatch", "run.mp4"): ["system-out"],
        ("glitchwatch.known_bugs", "GAME-7"): ["skipped"],
    }
    assert ("glitchwatch", "run.mp4") in cases("first")
    scan("tuesday", *policy, "--fail-on", "any", status=1)
    scan("tuesday", *policy, "--tag", "level=dm2", status=1)

    checked(clip("clean"), 7, "wednesday/elsewhere.mp4")
    edit(
        clip("clean"), "drawbox=c=black:t=fill:enable='between(t,2,3)'", "wednesday/other_kind.mp4"
    )
    assert by_input(scan("wednesday", *policy, status=1), "status") == {
        "elsewhere": ["new"],
        "other_kind": ["new"],
    }
    assert "GAME-7: not seen this time" in Path("out/summary.md").read_text()
    glitchwatch("merge", "out", "-o", "merged", "--fail-on", "never")
    glitchwatch("merge", "out", "-o", "merged", "--min-severity", 1)
    assert {event["status"] for event in results("merged")["events"]} == {"minor"}

    trained = glitchwatch(
        "train",
        "monday",
        clip("missing_texture"),
        "--known",
        "known.ini",
        "-o",
        "a.gwm",
        *FAST,
        "--steps",
        1,
        "--size",
        "64x48",
    )
    assert "Left out 1 clip of five seconds that may show a known bug" in trained.stderr

    Path("known.ini").write_text(Path("known.ini").read_text().replace("2999", "2001"))
    (event,) = scan("tuesday", *policy, status=1)
    assert (event["status"], event["ticket"]) == ("new", "GAME-7")


def test_a_loading_screen_passes_and_a_stuck_one_fails():
    screen = "smptebars=320x240:r=30:d={0},drawbox=20:220:280:8:white:fill:enable='gt(t,1)'"
    ffmpeg("-f", "lavfi", "-i", "smptebars=1280x960", "-frames:v", 1, "settings/loading.png")
    for name, seconds in ("loads", 3), ("stuck", 8):
        parts = (
            "[0]split[x][y];[x]trim=0:3,fade=out:st=2.5:d=0.5[a];"
            f"{screen.format(seconds)},fade=in:d=0.3[b];[y]trim=6,setpts=PTS-STARTPTS,fade=in:d=0.5[c];"
            "[a][b][c]concat=3"
        )
        edit(clip("clean"), parts, f"{name}.mp4")
    Path("settings/game.ini").write_text(
        "[ignore_screen]\nscreenshot = loading.png\nlongest_seconds = 5\n"
    )
    assert scan("loads.mp4", "-m", MODEL, status=1)
    events = scan(
        "loads.mp4",
        "stuck.mp4",
        clip("black_frame"),
        "-m",
        MODEL,
        "-c",
        "settings/game.ini",
        status=1,
    )
    assert by_input(events, "look") == {
        "stuck": ["stuck on loading"],
        "black_frame": ["blank picture"] * 2,
    }
    assert [row["ignored"] for row in scores()[60:241:60]] == ["0", "1", "1", "0"]


def test_masks_and_skipped_ranges_hide_only_what_they_cover():
    checked(clip("clean"), 2, "patch.mp4")
    shutil.copy(clip("black_frame"), "black.mp4")
    first, second = by_input(scan("black.mp4", "patch.mp4", "-m", MODEL, status=1), "start_time")[
        "black"
    ]
    skip = f"[skip]\ninput = black.mp4\nfrom = {first - 0.5}\nto = {first + 0.5}\n"
    Path("game.ini").write_text(
        skip + "[mask]\nleft = 0.09\ntop = 0.16\nright = 0.54\nbottom = 0.63\n"
    )
    assert by_input(
        scan("black.mp4", "patch.mp4", "-m", MODEL, "-c", "game.ini", status=1), "start_time"
    ) == {"black": [second]}


def test_a_farms_results_become_one_verdict():
    shutil.copy(clip("black_frame"), "run.mp4")
    Path("run.context.csv").write_text("frame,level,position\n0,docks,start\n150,,roof\n")
    scan(
        "run.mp4",
        "-m",
        MODEL,
        "--tag",
        "machine=bot1",
        "--tag",
        "build=8",
        status=1,
        folder="night/bot1",
    )
    with server("--out", "night/server") as (address, _):
        scan("run.mp4", "--server", address, "--tag", "machine=bot2", status=1)
    glitchwatch("merge", "night", "-o", "all", "--expect", "bot1,bot2", status=1)
    assert [event["context"] for event in results("all")["events"]] == [
        {"level": "docks", "position": position} | tags
        for tags in ({"machine": "bot1", "build": "8"}, {"machine": "bot2"})
        for position in ("start", "roof")
    ]
    assert Path("all/report.html").read_text().count("data-cells") == 4
    glitchwatch("known", "known.ini", "all", 2, "--ticket", "GAME-9")
    glitchwatch("cluster", "all", "--json", "groups.json")
    assert len(json.loads(Path("groups.json").read_text())["events"]) == 4

    missing = glitchwatch(
        "merge", "night", "-o", "all", "--expect", "bot1,bot3", "--fail-on", "never", status=2
    )
    assert "the machine 'bot3' sent nothing" in missing.stderr
    assert cases("all")["glitchwatch.bot3", "sent results"] == ["error"]


def test_another_game_is_one_event_that_always_fails():
    ffmpeg("-f", "lavfi", "-i", "testsrc2=320x240:r=30:d=20", "-preset", "ultrafast", "other.mp4")
    with server() as (address, _):
        for source in ("-m", MODEL), ("--server", address):
            events = scan("other.mp4", *source, "--fail-on", "never", "--min-severity", 1, status=1)
            assert by_input(events) == {"other": ["model_fit"]}
    assert results()["verdict"] == "The model does not fit 1 of 1 recording."
    assert (
        "cannot be a known bug"
        in glitchwatch("known", "k.ini", "out", 1, "--ticket", "A", status=2).stderr
    )


def test_adapting_and_comparing():
    for name in "missing_texture", "hole_in_the_world", "clean":
        folder = Path("saved", "normal" if name == "clean" else name)
        folder.mkdir(parents=True)
        for file in clip(name).parent.glob(f"{name}.*"):
            shutil.copy(file, folder)
    glitchwatch("train", clip("clean"), "--from", MODEL, "-o", "adapted.gwm", "--steps", 3)
    glitchwatch("train", clip("clean"), "-o", "poor.gwm", *FAST, "--steps", 3)
    assert "is no worse" in glitchwatch("compare", MODEL, MODEL, "saved", "--resume", "kept").stdout
    assert len(list(Path("kept").iterdir())) == 3
    assert (
        "is worse"
        in glitchwatch("compare", MODEL, "poor.gwm", "saved", "--resume", "kept", status=1).stdout
    )

    def auc(model):
        glitchwatch("eval", "saved", "-m", model, "--json", "eval.json", "--resume", "kept")
        return json.loads(Path("eval.json").read_text())["mean_auc"]

    assert auc("adapted.gwm") > auc(MODEL) - 0.03
    assert "[skip]\ninput = " in Path("adapted.gwm.html").read_text()
