"""Comparing screenshots, and reviewing and approving what changed."""

import json
import random
import shutil
import struct
import zlib
from pathlib import Path

import pytest
from conftest import PROGRAM, by_input, clip, edit, ffmpeg, glitchwatch, results, run, scan

WIDTH, HEIGHT = 160, 120
ODD_NAME = '-<b> it\'s $(odd) & "so".png'


def draw(to, change=lambda x, y, pixel: pixel, seed=0, alpha=255, width=WIDTH):
    """A PNG of boxes with hard edges, with `change` applied to each pixel."""
    rng = random.Random(seed)
    rows = [[(40, 60, 90)] * width for _ in range(HEIGHT)]
    for _ in range(12):
        left, top = rng.randrange(2, 120), rng.randrange(40, 90)
        colour = tuple(rng.randrange(256) for _ in range(3))
        for row in rows[top : top + 25]:
            row[left : left + 30] = [colour] * 30
    data = b"".join(
        b"\0" + b"".join(bytes((*change(x, y, pixel), alpha)) for x, pixel in enumerate(row))
        for y, row in enumerate(rows)
    )
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, HEIGHT, 8, 6, 0, 0, 0),
        b"IDAT" + zlib.compress(data),
        b"IEND",
    )
    Path(to).parent.mkdir(parents=True, exist_ok=True)
    Path(to).write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + b"".join(
            struct.pack(">I", len(one) - 4) + one + struct.pack(">I", zlib.crc32(one))
            for one in chunks
        )
    )


def icon(x, y, pixel):
    return (255, 255, 0) if 100 <= x < 108 and 10 <= y < 18 else pixel


def stills(*arguments, status, baseline="kept"):
    return scan("tonight", "--stills", "--baseline", baseline, *arguments, status=status)


def approve(*arguments, status=0):
    return glitchwatch("approve", "out", *arguments, "--baseline", "kept", status=status)


def kept_files():
    return {path: path.read_bytes() for path in Path("kept").rglob("*") if path.is_file()}


@pytest.mark.parametrize("seed", range(3))
def test_what_differs_by_name_and_what_does_not(seed):
    rng = random.Random(seed)
    changes = {
        "icon": icon,
        "tint": lambda x, y, pixel: (min(255, pixel[0] + 30), *pixel[1:]),
        "gamma": lambda x, y, pixel: [round(255 * (v / 255) ** 0.88) for v in pixel],
        "dither": lambda x, y, pixel: [min(255, v + rng.randrange(8)) for v in pixel],
        "specks": lambda x, y, pixel: (0, 0, 0) if rng.random() < 0.001 else pixel,
    }
    for name in [*changes, "alpha", "size", "missing", "shift", "jpeg"]:
        draw(f"approved/menu/{name}.png", seed=seed)
    for name, change in changes.items():
        draw(f"tonight/menu/{name}.png", change, seed)
    draw("tonight/menu/alpha.png", seed=seed, alpha=0)
    draw("tonight/menu/size.png", seed=seed, width=200)
    draw("tonight/menu/new.png")
    shift = "pad=iw+1:ih:1:0,crop=iw-1:ih:0:0"
    ffmpeg("-i", "approved/menu/shift.png", "-vf", shift, "tonight/menu/shift.png")
    ffmpeg("-i", "approved/menu/jpeg.png", "-q:v", 3, "tonight/menu/jpeg.jpg")

    events = stills(baseline="approved", status=1)
    assert by_input(events, "look") == {
        "icon": ["new, top"],
        "tint": ["recoloured, most of the picture"],
        "size": ["another size, 200x120 and not 160x120"],
        "new": ["new screenshot, with no baseline"],
        "missing": ["missing screenshot"],
    }
    assert (events[0]["input"], events[0]["inspector"]) == ("tonight/menu/icon.png", "baseline")
    assert list(events[0]["region"].values()) == [
        100 / WIDTH,
        10 / HEIGHT,
        108 / WIDTH,
        18 / HEIGHT,
    ]
    assert results()["verdict"] == "5 bugs found in 5 of 11 screenshots."


def test_approvals_say_who_and_fall_back_from_a_tag_to_the_general_one():
    draw("tonight/a.png")
    draw("tonight/b.png", seed=1)
    stills("--tag", "build=812", status=1)
    approve("--by", "Ada")
    approval = json.loads(Path("kept/general/a.png.approval.json").read_text())
    (kept,) = approval["runs"]
    assert (approval["format"], kept["by"], kept["build"]) == (1, "Ada", "812")
    assert Path("kept/general", kept["file"]).read_bytes() == Path("tonight/a.png").read_bytes()
    general = kept_files()
    assert stills("--tag", "gpu=amd", status=0) == []
    assert "2 unchanged" in approve().stdout and kept_files() == general

    draw("tonight/a.png", icon)
    stills("--tag", "gpu=amd", status=1)
    approve("a.png", "--tag", "gpu=amd")
    assert stills("--tag", "gpu=AMD", "--tag", "os=linux", status=0) == []
    assert by_input(stills("--tag", "gpu=intel", status=1)) == {"a": ["baseline"]}
    approve("a.png", "--add")
    stills(status=0)
    draw("tonight/a.png")
    stills(status=0)
    approve("a.png")
    assert len(list(Path("kept/general").glob("a.*.png"))) == 2


def test_an_approval_can_be_taken_back_and_deletes_nothing():
    draw("tonight/a.png")
    stills(status=1)
    approve()
    first = kept_files()
    draw("tonight/a.png", icon)
    stills(status=1)
    approve()
    assert first.keys() < kept_files().keys()
    stills(status=0)
    glitchwatch("approve", "--undo", "--baseline", "kept")
    stills(status=1)
    draw("tonight/a.png")
    stills(status=0)
    glitchwatch("approve", "--undo", "--baseline", "kept")
    assert stills(status=1)[0]["look"] == "new screenshot, with no baseline"
    glitchwatch("approve", "--prune", 0, "--baseline", "kept")
    assert list(Path("kept").rglob("*.png")) == []


def test_two_screenshots_with_one_name_stay_two_tests():
    draw("menu/shot.png")
    draw("level/shot.png", seed=1)
    options = "menu/shot.png", "level/shot.png", "--stills", "--baseline", "kept"
    scan(*options, status=1)
    approve()
    scan(*options, status=0)
    draw("menu/shot.png", seed=1)
    assert [event["input"] for event in scan(*options, status=1)][0] == "menu/shot.png"


def boxed(*boxes):
    """Each is a left, a top, a width, a height and a colour."""

    def change(x, y, pixel):
        for left, top, width, height, colour in boxes:
            if left <= x < left + width and top <= y < top + height:
                pixel = colour
        return pixel

    return change


def test_each_thing_that_changed_is_its_own_bug_in_its_own_words():
    white, red = (255, 255, 255), (220, 30, 30)
    bar, line, zero = (4, 4, 30, 6, red), (60, 30, 90, 1, white), (100, 4, 5, 9, white)
    badge = [(4, 4, 12, 12, white), (7, 7, 4, 6, red)]
    pairs = {
        "two": ([bar], [(140, 4, 12, 12, white)]),
        "line": ([line], []),
        "digit": (
            [zero, (101, 5, 3, 7, (0, 0, 0))],
            [zero, (101, 5, 3, 2, (0, 0, 0)), (101, 9, 3, 3, (0, 0, 0))],
        ),
        "shade": ([(4, 4, 60, 30, (112,) * 3)], [(4, 4, 60, 30, (106,) * 3)]),
        "moved": (badge, [(left + 100, *rest) for left, *rest in badge]),
    }
    for name, (approved, tonight) in pairs.items():
        draw(f"approved/{name}.png", boxed(*approved))
        draw(f"tonight/{name}.png", boxed(*tonight))
    events = stills(baseline="approved", status=1)
    looks = by_input(events, "look")
    assert sorted(looks["two"]) == ["gone, top left", "new, top right"]
    assert looks["line"] == ["gone, top"] and len(looks["digit"]) == 1
    assert [look.split(",")[0] for look in looks["moved"]] == ["moved"] and len(looks["shade"]) == 1
    assert len(set(by_input(events, "bug")["two"])) == 2
    assert len({event["title"] for event in events}) == len({event["bug"] for event in events})


def test_one_change_in_many_tests_is_approved_once():
    for seed, name in enumerate("abc"):
        draw(f"tonight/{name}.png", seed=seed)
    stills(status=1)
    approve()
    for seed, name in enumerate("ab"):
        draw(f"tonight/{name}.png", icon, seed)
    draw("tonight/c.png", lambda *at: boxed((4, 4, 30, 6, (0, 0, 0)))(*at[:2], icon(*at)), seed=2)
    (bug,) = by_input(stills(status=1), "bug")["a"]
    assert "has no bug 9" in approve("--bug", 9, status=2).stderr
    assert "c.png: it also shows bug" in approve("--bug", bug, status=2).stderr
    assert list(by_input(stills(status=1))) == ["c"]


def test_transparency_animation_and_colour_space():
    def sprite(to, hidden, alpha=0):
        inside = "lt(hypot(X-32,Y-32),20)"
        colours = ":".join(f"{one}='if({inside},{one}(X,Y),{hidden})'" for one in "rgb")
        filters = f"crop=64:64,format=gbrap,geq={colours}:a='if({inside},255,{alpha})'"
        ffmpeg("-i", clip("clean"), "-frames:v", 1, "-vf", filters, "-pix_fmt", "rgba", to)

    for name in "solid", "hidden":
        sprite(f"approved/{name}.png", 0)
    sprite("tonight/solid.png", 0, alpha=255)
    sprite("tonight/hidden.png", 255)
    for folder, start in ("approved", 9), ("tonight", 2):
        black = f"scale=64:48,drawbox=c=black:t=fill:enable='gte(n,{start})'"
        ffmpeg(
            "-i", clip("clean"), "-frames:v", 4, "-vf", black, "-f", "apng", f"{folder}/spinner.png"
        )
    for folder, colour, primaries in (
        ("approved", "0xff0000", "bt709"),
        ("tonight", "0xea3323", "smpte432"),
    ):
        tags = f"setparams=color_primaries={primaries}:color_trc=iec61966-2-1"
        tagged = f"color={colour}:64x48,format=rgb24,{tags}"
        ffmpeg("-f", "lavfi", "-i", tagged, "-frames:v", 1, f"{folder}/wide.png")
    looks = by_input(stills(baseline="approved", status=1), "look")
    assert list(looks) == ["solid", "spinner"] and "from frame 2" in looks["spinner"][0]


def test_approve_takes_only_what_was_reviewed():
    draw("tonight/a.png")
    draw("tonight/b.png")
    stills(status=1)
    assert "no test called 'c.png'" in approve("a.png", "c.png", status=2).stderr
    draw("tonight/b.png", icon)
    assert "has changed since it was scanned" in approve("a.png", "b.png", status=2).stderr
    assert kept_files() == {}

    stills(status=1)
    approve()
    Path("tonight/b.png").unlink()
    stills(status=1)
    assert "name it to remove" in approve(status=2).stderr
    approve("b.png")
    assert stills(status=0) == []


def test_a_known_change_does_not_hide_another():
    draw("approved/a.png")
    draw("tonight/a.png", icon)
    stills(baseline="approved", status=1)
    glitchwatch("known", "known.ini", "out", 1, "--ticket", "UI-4")
    stills("--known", "known.ini", baseline="approved", status=0)
    draw("tonight/a.png", lambda x, y, pixel: icon(x, y, icon(x + 90, y, pixel)))
    stills("--known", "known.ini", baseline="approved", status=1)


def test_a_tester_reviews_in_a_browser_and_runs_the_command_that_it_gives(open_report):
    for name in ODD_NAME, "wrong.png":
        draw(f"kept/{name}")
        draw(f"tonight/{name}", icon)
    stills(status=1)
    page = open_report()
    card = page.locator(".event", has_text="odd")
    assert card.locator(".pictures img").count() == 3
    box, picture = (card.locator(f".wipe {part}").bounding_box() for part in (".box", ".tonight"))
    assert (box["x"] - picture["x"]) / picture["width"] == pytest.approx(100 / WIDTH, abs=0.01)
    halfway = card.locator(".wipe").screenshot()
    card.locator(".slider").fill("100")
    approved = card.locator(".wipe").screenshot()
    card.press("f")
    assert card.locator(".slider").input_value() == "0"
    assert len({halfway, approved, card.locator(".wipe").screenshot()}) == 3
    card.press("a")
    run("sh", "-c", page.inner_text("#approve-command"), env={"PATH": f"{PROGRAM.parent}:/bin"})
    assert by_input(stills(status=1)) == {"wrong": ["baseline"]}

    shutil.rmtree("out")
    edit(clip("clean"), "trim=end=2", "approved.mp4")
    edit(clip("clean"), "trim=end=2,drawbox=200:60:24:24:red:fill:enable='gte(t,1)'", "run.mp4")
    scan("run.mp4", "--baseline", "approved.mp4", status=1)
    page = open_report()
    page.get_by_role("button", name="Play both").click()
    page.wait_for_function("document.querySelector('video').currentTime > 0.1")
    assert page.evaluate("document.querySelector('video').videoWidth") == 2 * 320
