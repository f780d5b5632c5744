"""Faults that last, footage that is merely unfamiliar, and getting the backbone."""

import base64
import json
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from conftest import (
    DEMO_MODEL,
    FAST,
    ROOT,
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

CACHED = Path(os.environ.get("HF_HOME", Path.home() / ".cache/huggingface"), "hub")
QUICKLY = "train", clip("clean"), "-o", "game.gwm", "--steps", 1, "--size", "32x32"


def test_a_fault_that_is_always_there_is_one_bug_with_its_place_and_what_was_expected():
    edit(clip("clean"), "drawbox=40:90:48:40:magenta:fill", "broken.mp4")
    shutil.copy(DEMO_MODEL, "shared.gwm")
    shutil.copy(f"{DEMO_MODEL}.pictures", "shared.gwm.pictures")
    glitchwatch("pictures", "shared.gwm", "--share")
    with server(model="shared.gwm") as (address, _):
        (event,) = scan("broken.mp4", "--server", address, status=1)
    assert event["inspector"] == "regularity"
    assert event["last_frame"] - event["first_frame"] > 250
    box = event["region"]
    assert box["left"] < 0.2 < box["right"] < 0.4 and 0.25 < box["top"] < 0.46 < box["bottom"]
    evidence = json.loads(Path("out/evidence.jsonl").read_text().splitlines()[1])
    assert base64.b64decode(evidence["expected_jpeg"]).startswith(b"\xff\xd8")
    assert "Nearest clean view" in Path("out/report.html").read_text()

    glitchwatch("known", "known.ini", "out", 1, "--ticket", "ART-1")
    (again,) = scan("broken.mp4", "-m", DEMO_MODEL, "--known", "known.ini", status=0)
    assert again["ticket"] == "ART-1"


def test_a_scan_says_which_known_places_it_did_not_visit_and_a_merge_adds_them_up():
    def places(folder):
        return set(results(folder)["inputs"][0]["places"]), results(folder)["places"]

    edit(clip("clean"), "trim=0:3", "start.mp4")
    edit(clip("clean"), "trim=3:10,setpts=PTS-STARTPTS", "end.mp4")
    said = glitchwatch("scan", "start.mp4", "-m", DEMO_MODEL, "-o", "start").stdout
    first, alone = places("start")
    assert first and sorted([*first, *alone["not_visited"]]) == list(range(alone["known"]))
    line = f"Visited {len(first)} of the {alone['known']} places that the model knows."
    assert line in said and line in Path("start/summary.md").read_text()

    with server(model=DEMO_MODEL) as (address, _):
        scan("end.mp4", "--server", address, status=0, folder="end")
    last, _ = places("end")
    assert last - first and "<figcaption>Place" not in Path("end/report.html").read_text()

    glitchwatch("merge", "start", "end", "-o", "both")
    left = sorted(set(alone["not_visited"]) - last)
    assert left and results("both")["places"]["not_visited"] == left
    assert Path("both/report.html").read_text().count("<figcaption>Place") == len(left)


def test_a_model_and_its_server_give_away_no_picture_unless_asked_to():
    def holds_pictures(file):
        return any(mark in Path(file).read_bytes() for mark in (b"JFIF", b"x264"))

    glitchwatch(*QUICKLY, *FAST)
    assert not holds_pictures("game.gwm") and holds_pictures("game.gwm.pictures")
    glitchwatch(*QUICKLY, *FAST, "--share-pictures")
    assert holds_pictures("game.gwm")

    edit(clip("clean"), "trim=0:2,drawbox=40:90:48:40:magenta:fill", "broken.mp4")
    with server(model=DEMO_MODEL) as (address, _):
        scan("broken.mp4", "--server", address, status=1)
    assert "expected_jpeg" not in Path("out/evidence.jsonl").read_text()
    shutil.copy(ROOT / "tests/data/formats_2/game.gwm", "old.gwm")
    assert "--keep-apart" in glitchwatch("pictures", "old.gwm").stdout
    glitchwatch("pictures", "old.gwm", "--keep-apart")
    assert not holds_pictures("old.gwm")
    scan("broken.mp4", "-m", "old.gwm", status=1)
    assert "expected_jpeg" in Path("out/evidence.jsonl").read_text()
    with_pictures = scores()
    Path("old.gwm.pictures").unlink()
    scan("broken.mp4", "-m", "old.gwm", status=1)
    assert scores() == with_pictures
    adapt = "train", clip("clean"), "--from", "old.gwm", "-o", "new.gwm", "--steps", 1
    assert "old.gwm.pictures: is missing" in glitchwatch(*adapt, status=2).stderr


def test_a_part_of_the_hud_that_is_gone_is_a_bug():
    edit(clip("clean"), "[0]split[a][b];[b]crop=130:36:95:60[c];[a][c]overlay=95:0", "gone.mp4")
    events = scan("gone.mp4", "-m", DEMO_MODEL, status=1)
    assert {event["inspector"] for event in events} == {"regularity"}
    assert all(event["region"]["top"] < 0.2 for event in events)


def test_another_game_is_neither_a_bug_nor_a_pass():
    ffmpeg("-f", "lavfi", "-i", "mandelbrot=s=320x240:r=30:maxiter=200", "-t", 8, "other.mp4")
    events = scan("other.mp4", "-m", DEMO_MODEL, status=1)
    assert [(event["inspector"], event["look"]) for event in events] == [
        ("model_fit", "another game or capture set-up")
    ]
    assert "another game" in results()["verdict"]


def test_clean_play_passes_however_it_was_captured():
    for name, filters in {
        "gamma": "eq=gamma=1.2",
        "small": "scale=240:180",
        "large": "scale=640:480",
        "range": "lutyuv=y=16+val*219/255",
        "fade": "fade=out:st=4:d=0.5:enable='lt(t,4.5)',fade=in:st=4.5:d=0.5:enable='gte(t,4.5)'",
        "opening": "fade=in:d=0.5",
    }.items():
        edit(clip("clean"), filters, f"play/{name}.mp4")
    ffmpeg("-i", clip("clean"), "-crf", 30, "play/codec.mp4")
    assert by_input(scan("play", "-m", DEMO_MODEL, status=None)) == {}


@pytest.fixture
def hub(monkeypatch):
    """A Hub on loopback that answers every request with its `body`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            mock.requests.append((self.path, self.headers["Authorization"]))
            self.send_response(mock.statuses.pop(0) if mock.statuses else 200)
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(mock.body)

    with HTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.requests, mock.statuses = [], []
        threading.Thread(target=mock.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{mock.server_port}/")
        monkeypatch.setenv("HF_TOKEN", "secret")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE")
        yield mock
        mock.shutdown()


def test_a_wrong_download_is_not_kept_and_no_weaker_model_is_trained(hub):
    hub.body = b"<html>Sign in to this network</html>"
    hub.statuses = [429, 503]
    said = glitchwatch(*QUICKLY, status=2).stderr
    assert "checksum" in said and "--preset fast" in said
    assert list(Path().iterdir()) == [] and len(hub.requests) == 3
    assert hub.requests[0][1] == "Bearer secret"
    assert "nowhere" in glitchwatch(*QUICKLY, "--backbone", "nowhere", status=2).stderr


def test_the_backbone_is_downloaded_once(hub):
    blobs = list(CACHED.glob("models--facebook--dinov2-small/snapshots/*/model.safetensors"))
    if not blobs:
        pytest.skip("facebook/dinov2-small is not in the Hugging Face cache")
    hub.body = blobs[0].read_bytes()
    for _ in range(2):
        assert "--preset fast" not in glitchwatch(*QUICKLY).stderr
    assert len(hub.requests) == 1
    (kept,) = Path("hub").glob("*/snapshots/*")
    glitchwatch(*QUICKLY, "--backbone", kept)
    glitchwatch("train", clip("clean"), "--from", "game.gwm", "-o", "later.gwm", "--steps", 1)
