"""`mutate`, and what `train` and `eval` make of its faults."""

import csv
import json
import os
import shutil
from pathlib import Path

import pytest
from conftest import FAST, PROGRAM, compile_c, ffmpeg, glitchwatch, need, run
from watching import logged, recorded, replay, watch

WIDTH, HEIGHT = 160, 120


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    need("Xvfb")
    program = tmp_path_factory.mktemp("game") / "shapes"
    return compile_c("tests/programs/shapes.c", program, "-I/usr/include/SDL2", "-lSDL2")


def mutate(*game, seconds=14, folder="faults", status=0, **environment):
    play = replay("play.replay", 15 * seconds, "fps 15")
    options = "-o", folder, "--seconds", seconds, "--headless", "--replay", play
    return glitchwatch("mutate", *options, "--", *game, status=status, env=os.environ | environment)


def frame_of(video, number):
    pick = "-vf", f"select=eq(n\\,{number})", "-frames:v", 1, "-pix_fmt", "rgb24"
    return ffmpeg("-i", video, *pick, "-f", "rawvideo", "frame.rgb").read_bytes()


def pixels_that_differ(one, other, levels):
    apart = {
        at // 3 for at, (a, b) in enumerate(zip(one, other, strict=True)) if abs(a - b) > levels
    }
    return [(at % WIDTH, at // WIDTH) for at in apart]


def still_kinds(folder="faults"):
    return Path(folder, "stills/faults.txt").read_text().splitlines()[1:]


@pytest.mark.parametrize("word", ["core", "es", "counts"])
def test_labels_are_what_differs_from_the_clean_picture(shapes, word):
    told = mutate(shapes, word).stderr
    assert ("three copies" in told) == (word == "counts")
    assert "started again" not in told and "Skipped" not in told  # No error of OpenGL's.
    assert {"texture_tinted", "hud_missing", "uniform_lost"} <= set(still_kinds())
    clips = [clip for clip in Path("faults/test").glob("*/*.mp4") if clip.parent.name != "normal"]
    assert {clip.parent.name.startswith("lasting_") for clip in clips} == {False, True}
    for clip in clips:
        with clip.with_suffix(".csv").open() as file:
            rows = list(csv.DictReader(file))
        twin = Path("faults/baseline", clip.parent.name, clip.name)
        row = max(rows, key=lambda one: float(one["changed_share"]))
        shown, clean = (frame_of(video, row["frame"]) for video in (clip, twin))
        # The videos are lossy, so the label lies between a strict count and a lenient one.
        plain, faint = (pixels_that_differ(shown, clean, levels) for levels in (70, 8))
        assert len(plain) - 20 <= float(row["changed_share"]) * WIDTH * HEIGHT <= len(faint)
        left, top, right, bottom = (int(row[side]) for side in ("left", "top", "right", "bottom"))
        assert all(left - 2 <= x <= right + 2 and top - 2 <= y <= bottom + 2 for x, y in plain)
        if not clip.parent.name.startswith("lasting_"):
            assert rows[0]["bug"] == "0" and frame_of(clip, 0) == frame_of(twin, 0)


def test_it_is_seeded_and_leaves_the_clean_pictures_as_watch_has_them(shapes):
    mutate(shapes, seconds=8)
    mutate(shapes, seconds=8, folder="again")
    assert still_kinds() == still_kinds("again")
    game = "sh", "-c", f"grep glitchwatch_ /proc/$$/maps; exec {shapes}"
    watch("--headless", "--replay", "play.replay", "--", *game, status=0)
    assert "preload" in logged() and "mutator" not in logged()
    last = frame_of("faults/test/normal/0001.mp4", 115)  # It leaves out the game's first frame.
    assert pixels_that_differ(last, frame_of(recorded(), 116), 60) == []


def test_a_mutation_that_crashes_the_game_is_skipped(shapes):
    told = mutate(shapes, "fragile", seconds=4)
    assert "the game crashed" in told.stderr and "Skipped" in told.stdout
    assert still_kinds()


@pytest.mark.parametrize("player", ["explore", "person"])
def test_with_no_replay_the_game_is_played_first(shapes, player):
    need("xvfb-run")
    command = PROGRAM, "mutate", "-o", "faults", "--seconds", 2
    if player == "explore":
        run(*command, "--headless", "--", shapes)
    else:
        assert "Play for 2 seconds" in run("xvfb-run", "-a", *command, "--", shapes).stderr
    assert still_kinds() and list(Path("faults/play").rglob("*.replay"))


def test_a_vulkan_program_is_broken_with_the_validation_layer_silent():
    need("Xvfb", "vkcube")
    mutate(
        *("sh", "-c", "exec vkcube --width 160 --height 120 >>said 2>&1"),
        seconds=10,
        VK_ICD_FILENAMES="/usr/share/vulkan/icd.d/lvp_icd.x86_64.json",
        VK_INSTANCE_LAYERS="VK_LAYER_KHRONOS_validation",
        VK_LAYER_ENABLES="VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
        VK_LOADER_DEBUG="layer",
    )
    said = Path("said").read_text()
    assert "VK_LAYER_KHRONOS_validation" in said and "Validation Error" not in said
    kinds = "texture_missing", "texture_rescaled", "mesh_missing", "culling_wrong", "uniform_lost"
    assert {*kinds, "uniform_wrong"} <= set(still_kinds())
    assert list(Path("faults/test").glob("lasting_*/*.csv"))


def test_train_and_eval_say_what_would_be_caught(shapes, open_report):
    mutate(shapes, seconds=18)
    training = "train", "faults/test/normal", "-o", "game.gwm", *FAST, "--size", "64x48"
    told = glitchwatch(*training, "--steps", 60, "--faults", "faults").stdout
    Path("out").mkdir()
    shutil.copy("game.gwm.html", "out/report.html")
    page = open_report()
    caught = page.locator("h1 + p").first.inner_text()
    assert caught.split(",")[0] in told and not caught.startswith("Caught 0 of")
    assert page.locator("h1").count() == 2 and page.locator("table").count() == 2

    glitchwatch("eval", "faults", "--baseline", "faults/baseline", "--json", "eval.json")
    assert json.loads(Path("eval.json").read_text())["rates"][0]["caught"] > 0.8
    # Against itself no clip differs, so the page shows each as missed, beside its twin.
    glitchwatch("eval", "faults", "--baseline", "faults/test", "--page", "out/report.html")
    assert open_report().locator("figure", has_text="As it should be").count() > 2

    mixed = glitchwatch("train", "faults", *training[2:], "--faults", "faults", status=2)
    assert "would be learned as clean" in mixed.stderr
    Path("faults/stills/faults.txt").write_text("glitchwatch-faults 2\nhud_missing\n")
    assert "newer release" in glitchwatch(*training, "--faults", "faults", status=2).stderr
    assert "not a folder that mutate" in glitchwatch(*training, "--faults", "out", status=2).stderr


def test_a_run_replaces_only_its_own_files_and_only_if_it_succeeds(shapes):
    Path("mine/test").mkdir(parents=True)
    assert "was not made by mutate" in mutate(shapes, folder="mine", status=2).stderr
    mutate(shapes, seconds=8)
    Path("faults/test/normal/mine.mp4").touch()
    mutate(shapes, seconds=1)
    assert {path.name for path in Path("faults/test").rglob("*")} == {
        "normal",
        "0001.mp4",
        "mine.mp4",
    }
    before = sorted(Path("faults").rglob("*"))
    told = mutate("sh", "-c", "echo no level; exit 3", status=2).stderr
    assert "status 3" in told and "no level" in told
    assert sorted(Path("faults").rglob("*")) == before
