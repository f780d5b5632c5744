import re
from pathlib import Path

import pytest
from conftest import (
    MODEL,
    ROOT,
    by_input,
    clip,
    compile_c,
    edit,
    ffmpeg,
    results,
    run,
    scan,
    scores,
    server,
)

NOISE = "anoisesrc=color=pink:amplitude=0.3:duration=10:seed=1"


def make_faults(source):
    """Each file is named after the inspector that should catch it, between 3 and 5 seconds."""
    during = "between(t,3,5)"
    vfr = "-fps_mode", "vfr"
    for name, filters, options in [
        ("frozen", "split[a][b];[a][b]freezeframes=first=90:last=150:replace=90", ()),
        ("blank", "drawbox=color=black:t=fill:enable='eq(n,100)'", ()),
        ("flashing", f"eq=brightness=0.3:enable='{during}*lt(mod(n,6),3)'", ()),
        ("hitch", "select='not(between(n,100,110))'", vfr),
        ("low_frame_rate", f"select='not({during}*mod(n,3))'", vfr),
        ("sound_dropout", f"null;{NOISE},volume=0:enable='{during}'", ()),
        ("sound_clipping", f"null;{NOISE},volume=30:enable='{during}',aformat=s16", ()),
    ]:
        edit(source, f"trim=0:10,{filters}", f"faults/{name}.mp4", *options)


def check_faults(events):
    assert by_input(events) == {path.stem: [path.stem] for path in Path("faults").iterdir()}
    for event in events:
        assert 2.5 <= event["start_time"] <= event["end_time"] <= 5.3, event


def test_each_rule_catches_its_fault_with_no_model():
    make_faults(clip("clean"))
    check_faults(scan("faults", status=1))
    assert results()["model"] is None
    assert {row["regularity"] for row in scores()} == {""}
    times = {Path(one["input"]).stem: one["frame_ms"] for one in results()["inputs"]}
    assert times["hitch"]["p50"] == pytest.approx(33.3, abs=0.1)
    assert times["hitch"]["max"] == pytest.approx(400, abs=1)

    local = [event for event in results()["events"] if event["inspector"] != "blank"]
    Path("rules.ini").write_text("[regularity]\nenabled = no\n[blank]\nenabled = no\n")
    with server("--config", "rules.ini") as (address, _):
        remote = scan("faults", "--server", address, status=1)
    for field in "inspector", "first_frame", "last_frame":
        assert by_input(remote, field) == by_input(local, field)


def test_what_is_normal_sets_off_no_rule():
    clean = clip("clean")
    edit(clean, "fps=60", "fine/doubled.mp4")
    edit(clean, "fps=12", "fine/slow.mkv")
    edit(clean, "fade=in:0:20,fade=out:250:30", "fine/faded.mp4")
    edit(clean, f"null;{NOISE},afade=out:st=3:d=2:curve=exp", "fine/dies_away.mp4")
    edit(clean, "null;anullsrc=duration=10", "fine/silent.mp4")
    assert scan("fine", clean, status=0) == []


def test_the_rules_on_more_real_play():
    normal = ROOT.parent / "shared/data/arena/test/normal"
    if not normal.is_dir():
        pytest.skip("the arena data set is not beside the project")
    assert scan(normal, status=0) == []
    make_faults(min(normal.glob("*.mp4")))
    check_faults(scan("faults", status=1))


def test_a_black_frame_is_one_event_when_there_is_a_model():
    assert by_input(scan(clip("black_frame"), "-m", MODEL, status=1)) == {
        "black_frame": ["regularity"] * 2
    }


def test_a_coarse_shadow_map_is_flagged_from_each_side_and_a_fine_one_is_not():
    compile_c("tests/programs/shadow_scene.c", "scene")
    for size in 0, 112, 512:
        run("./scene", size, f"{size}.rgb")
        ffmpeg(
            "-f",
            "rawvideo",
            "-s",
            "640x480",
            "-r",
            1,
            "-pix_fmt",
            "rgb24",
            "-i",
            f"{size}.rgb",
            "-vf",
            "vflip",
            "-crf",
            18,
            f"{size}.mp4",
        )
    Path("stills.ini").write_text("[jagged_shadows]\n[flashing]\nenabled = no\n")
    assert scan("512.mp4", "--unshadowed", "0.mp4", "-c", "stills.ini", status=0) == []

    # One event that never lets go means that every viewpoint was flagged.
    every_viewpoint = [("jagged_shadows", 0, 7)]
    events = scan("112.mp4", "--unshadowed", "0.mp4", "-c", "stills.ini", status=1)
    assert [(e["inspector"], e["first_frame"], e["last_frame"]) for e in events] == every_viewpoint
    Path("rules.ini").write_text("[regularity]\nenabled = no\n[model_fit]\nenabled = no\n")
    with server("--config", "rules.ini") as (address, _):
        events = scan("112.mp4", "--unshadowed", "0.mp4", "--server", address, status=1)
    assert [(e["inspector"], e["first_frame"], e["last_frame"]) for e in events] == every_viewpoint


def test_the_manuals_configurations_load():
    ffmpeg("-f", "lavfi", "-i", "smptebars", "-frames:v", 1, "screens/loading.png")
    blocks = re.findall(r"```ini\n(.*?)```", (ROOT / "docs/configuration.md").read_text(), re.S)
    assert blocks
    for block in blocks:
        Path("manual.ini").write_text(block)
        assert scan(clip("clean"), "-c", "manual.ini", status=0) == []
