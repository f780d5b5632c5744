"""What was recorded, trained or edited survives signals and other users."""

import json
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import FFMPEG, MODEL, PROGRAM, clip, compile_c, edit, glitchwatch, results, run, scan

SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL


def start(*arguments):
    quiet = dict(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return subprocess.Popen([PROGRAM, *map(str, arguments)], **quiet)


def state():
    return {path: path.read_bytes() for path in Path("work").rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """Two clips, the results of one, and marks for its event."""
    folder = tmp_path_factory.mktemp("prepared")
    for name, frame in ("a", 20), ("b", 25):
        black = f"trim=0:1,drawbox=c=black:t=fill:enable='eq(n,{frame})'"
        edit(clip("clean"), black, folder / f"set/blank/{name}.mp4")
    (event,) = scan(folder / "set/blank/a.mp4", "-m", MODEL, status=1, folder=folder / "results")
    marks = {"kind": "marks", "format": 1, "marks": [event | {"not_a_bug": True}]}
    (folder / "marks.json").write_text(json.dumps(marks))
    shutil.copytree(folder / "results", folder / "work/out")
    shutil.copy(MODEL, folder / "work/game.gwm")
    glitchwatch("known", folder / "work/known.ini", folder / "results", 1, "--ticket", "A")
    glitchwatch("catalog", "add", folder / "work/bugs.gwc", folder / "set/blank/a.mp4", "-m", MODEL)
    return folder


@pytest.fixture(autouse=True)
def copied(in_a_new_folder, prepared):
    shutil.copytree(prepared, ".", dirs_exist_ok=True)


@pytest.mark.parametrize(
    "command",
    [
        f"scan set/blank/b.mp4 -m {MODEL} -o work/out",
        "merge results -o work/merged",
        "known work/known.ini results 1 --ticket B",
        f"catalog add work/bugs.gwc set/blank/b.mp4 -m {MODEL}",
        "catalog rename work/bugs.gwc blank dark",
        "learn marks.json results -m work/game.gwm",
        "cluster results --min-points 1 --html work/groups.html",
        f"eval set -m {MODEL} --json work/eval.json",
    ],
    ids=lambda command: command.split()[0],
)
def test_a_signal_at_any_moment_leaves_the_old_state_or_the_new(command, prepared):
    moments = random.Random(command.split()[0])
    old = state()
    began = time.monotonic()
    assert start(*command.split()).wait() in (0, 1)
    seconds = time.monotonic() - began
    new = state()
    assert new != old
    for number in SIGNALS:
        shutil.rmtree("work")
        shutil.copytree(prepared / "work", "work")
        process = start(*command.split())
        time.sleep(seconds * moments.uniform(0.5, 1))
        process.send_signal(number)
        status = process.wait(120)
        now = state()
        if number == signal.SIGKILL:  # It may come between the renamings of a folder's files.
            shown = {path: now[path] for path in now if not path.name.startswith(".")}
            assert all(shown[path] in (old.get(path), new.get(path)) for path in shown)
        else:
            assert now == new or (now == old and status not in (0, 1))


@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_keeps_a_players_video_and_replay(number):
    compile_c("tests/programs/swaps.c", "swaps")
    process = start(
        "watch", "-o", "out", "--record-input", "play.replay", "--", "./swaps", "direct", "forever"
    )
    while not Path("play.replay").exists():
        assert process.poll() is None
        time.sleep(0.02)
    time.sleep(random.Random(number).uniform(0.1, 0.5))
    process.send_signal(number)
    process.send_signal(number)
    process.wait(120)
    (video,) = Path("out/recordings").glob("*.mp4")
    decoded = run(FFMPEG, "-v", "error", "-i", video, "-f", "framecrc", "-")
    assert decoded.stderr == "" and decoded.stdout.count("\n0,") >= 30
    assert int(Path("play.replay").read_text().split()[-2]) >= 30
    assert list(Path().rglob("*.partial")) == []
    if number != signal.SIGKILL:
        assert results()["inputs"][0]["frames"] == decoded.stdout.count("\n0,")


def test_training_that_is_stopped_or_mistyped_keeps_its_work():
    def train(seed, number):
        options = (
            "--preset",
            "fast",
            "--size",
            "32x32",
            "--steps",
            10**6,
            "--threads",
            1,
            "--seed",
            seed,
        )
        command = [PROGRAM, "train", clip("clean"), "-o", "game.gwm", *map(str, options)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            told = ""
            while "Learning from" not in told:
                told += process.stderr.readline() or pytest.fail(told)
            time.sleep(random.Random(seed).uniform(0, 0.3))
            process.send_signal(number)
            return told + process.stderr.read()

    for seed, number in enumerate(SIGNALS):
        train(seed, number)
    assert "Resuming" in train(0, signal.SIGINT)
    assert len(list(Path().glob("game.gwm.checkpoint*"))) == 3
    assert list(Path().rglob("*.partial")) == []


def test_edits_at_once_are_all_kept_with_the_files_link_and_mode():
    Path("known.ini").symlink_to("work/known.ini")
    Path("work/known.ini").chmod(0o640)
    Path("work/bugs.gwc").unlink()
    jobs = [start("known", "known.ini", "results", 1, "--ticket", f"T{n}") for n in range(6)]
    jobs += [
        start("catalog", "add", "work/bugs.gwc", f"set/blank/{n}.mp4", "-m", MODEL) for n in "ab"
    ]
    assert [job.wait(120) for job in jobs] == [0] * 8
    assert Path("work/known.ini").read_text().count("[bug]") == 7
    assert Path("known.ini").is_symlink() and Path("known.ini").stat().st_mode & 0o777 == 0o640
    assert "holds 2 examples" in glitchwatch("catalog", "list", "work/bugs.gwc").stdout


def test_two_runs_into_one_folder_keep_both_videos_and_one_runs_results():
    compile_c("tests/programs/swaps.c", "swaps")
    jobs = [start("watch", "-o", "out", "--tag", f"n={n}", "--", "./swaps", "direct") for n in "12"]
    assert all(job.wait(120) in (0, 1) for job in jobs)
    assert len(list(Path("out/recordings").glob("*.mp4"))) == 2
    assert f"n={results()['inputs'][0]['tags']['n']}" in Path("out/report.html").read_text()
