"""Files that version 1 of each format wrote. They are never changed, and must always open."""

import json
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, compile_c, glitchwatch, results, scan, scores


@pytest.fixture(autouse=True)
def stored(in_a_new_folder):
    shutil.copytree(ROOT / "tests/data/formats_1", ".", dirs_exist_ok=True)


def test_a_model_a_catalog_a_configuration_and_known_bugs():
    options = "-m", "game.gwm", "--precision", "fp32", "--catalog", "bugs.gwc", "-c", "game.ini"
    (event,) = scan("frames", *options, "--known", "known.ini", status=0)
    assert (event["first_frame"], event["category"], event["ticket"]) == (20, "dark", "GAME-1")
    wanted = [float(row["regularity"]) for row in scores("results")]
    assert [float(row["regularity"]) for row in scores()] == pytest.approx(wanted, abs=1e-4)


def test_the_first_demo_model_scores_as_its_release_did():
    """arena.mkv is OpenArena footage in which a texture goes missing."""
    (event,) = scan("arena.mkv", "-m", "arena.gwm", "--precision", "fp32", status=1)
    assert event["inspector"] == "regularity"
    for column, wanted in json.loads(Path("arena_scores.json").read_text()).items():
        assert [float(row[column]) for row in scores()] == pytest.approx(wanted, abs=1e-4)


def test_a_models_memory_of_its_footage():
    told = glitchwatch(
        "train",
        ROOT / "examples/demo/clips/clean.mp4",
        "--from",
        "game.gwm",
        "-o",
        "new.gwm",
        "--steps",
        1,
    )
    assert "remembers no footage" not in told.stderr


def test_results_groups_and_marks():
    glitchwatch("merge", "results", "-o", "out", status=1)
    (before,), (after,) = results("results")["events"], results()["events"]
    assert before.items() <= after.items()
    glitchwatch(
        "cluster", "results", "--min-points", 1, "--earlier", "clusters.json", "--json", "now.json"
    )
    assert [group["new"] for group in json.loads(Path("now.json").read_text())["clusters"]] == [
        False
    ]
    glitchwatch("learn", "marks.json", "results", "-m", "game.gwm")
    options = "-m", "game.gwm", "-c", "game.ini", "--precision", "fp32"
    assert scan("frames", *options, status=0) == []
    assert results()["model"]["hash"] != results("results")["model"]["hash"]
    wanted = [float(row["regularity"]) for row in scores("results")]
    assert [float(row["regularity"]) for row in scores()] == pytest.approx(wanted, abs=1e-4)


def test_a_suite_and_a_replay():
    compile_c("tests/programs/swaps.c", "swaps")
    # This game reads no input, so its keys are not played.
    told = glitchwatch("watch", "--suite", "suite.ini", "-o", "out", status=2)
    assert "the replay was not played" in told.stderr
    assert len(scores()) == 12
