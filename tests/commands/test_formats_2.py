"""Files that release 0.2.0 wrote. They are never changed, and must always open."""

import json
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, by_input, glitchwatch, results, scan, scores

MODEL = "-m", "game.gwm", "--precision", "fp32"


@pytest.fixture(autouse=True)
def stored(in_a_new_folder):
    shutil.copytree(ROOT / "tests/data/formats_2", ".", dirs_exist_ok=True)


def test_a_model_catches_what_it_did_and_keeps_its_excuses_also_once_it_is_rewritten():
    assert list(by_input(scan("play", *MODEL, status=1))) == ["black"]
    migrated = scores()
    glitchwatch("pictures", "game.gwm", "--keep-apart")
    assert list(by_input(scan("play", *MODEL, status=1))) == ["black"]
    assert scores() == migrated
    scan("clean.mp4", *MODEL, status=0)
    glitchwatch("train", "clean.mp4", "--from", "game.gwm", "-o", "adapted.gwm", "--steps", 1)
    ids = [
        line.split()[0] for line in glitchwatch("excuses", "list", "game.gwm").stdout.splitlines()
    ]
    glitchwatch("excuses", "remove", "game.gwm", *ids[:-1])
    assert list(by_input(scan("play", *MODEL, status=1))) == ["black", "pause", "pink"]


def test_results_groups_marks_a_catalog_and_known_bugs():
    glitchwatch("merge", "results", "-o", "out", status=1)
    assert by_input(results()["events"]) == by_input(results("results")["events"])
    glitchwatch(
        "cluster", "results", "--min-points", 1, "--earlier", "clusters.json", "--json", "now.json"
    )
    assert not any(group["new"] for group in json.loads(Path("now.json").read_text())["clusters"])
    glitchwatch("learn", "marks.json", "results", "-m", "game.gwm", "--catalog", "bugs.gwc")
    (event,) = scan("play", *MODEL, "--catalog", "bugs.gwc", "--known", "known.ini", status=0)
    assert event["ticket"] == "GAME-2"


def test_approvals():
    scan("good", "--baseline", "baselines", status=0)
    scan("shots", "--stills", "--baseline", "baselines", "--tag", "gpu=amd", status=0)
    assert by_input(scan("play/black.mp4", "--baseline", "baselines", status=1)) == {
        "black": ["baseline"]
    }
    glitchwatch("approve", "out", "black.mp4", "--baseline", "baselines")
    glitchwatch("approve", "--undo", "--baseline", "baselines")
    scan("good", "--baseline", "baselines", status=0)


def test_a_history():
    def bugs(file):
        fields = "id", "title", "ticket", "status", "first_build", "sightings"
        return sorted(
            [bug[name] for name in fields] for bug in json.loads(Path(file).read_text())["bugs"]
        )

    glitchwatch("history", "report", "history.db", "-o", "site")
    assert bugs("site/history.json") == bugs("history.json")
    glitchwatch("history", "add", "history.db", "results", "--build", 3)
    glitchwatch("history", "report", "history.db", "-o", "site")
    assert bugs("site/history.json")[0][:4] == [1, "pink wall", "GAME-7", "open"]


def test_a_checkpoint():
    options = "--preset fast --size 32x32 --views 12 --steps 14 --seed 1 --threads 1".split()
    told = glitchwatch(
        "train", "clean.mp4", "-o", "unfinished.gwm", *options, "--precision", "fp32"
    )
    assert "Resuming from step 12" in told.stderr
