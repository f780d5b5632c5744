#!/usr/bin/env python3
"""Measure the inspectors `log` and `text` on the benchmark's games, for their pages in docs/."""

import argparse
import json
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "eval"))
from benchmark.log import Log  # noqa: E402

PROGRAM = ROOT / "build/bin/glitchwatch"
TEXT_FAULT = re.compile("glyphs|font|text_|raw_key|placeholder|mojibake")
FILE_FAULT = re.compile("(texture|tiles|wall|background|face)_missing|shader")
NAMES_A_FILE = re.compile(r"\w\.\w{2,}|shader")


def scan(work: Path, *arguments: object) -> Any:
    command = [PROGRAM, "scan", *arguments, "--threads", 1, "-o", work / "out"]
    subprocess.run([*map(str, command)], capture_output=True, check=False)
    return json.loads((work / "out/events.json").read_text())


def events_of(results: Any, inspector: str) -> list[Any]:
    return [event for event in results["events"] if event["inspector"] == inspector]


def broken_builds(game: Path, kinds: re.Pattern[str]) -> list[Path]:
    videos = sorted(game.glob("test/lasting_*/*.mp4"))
    return [video for video in videos if kinds.search(video.parent.name)]


def clean_play(game: Path, *folders: str) -> list[Path]:
    return [video for folder in folders for video in sorted((game / folder).rglob("*.mp4"))]


def new_errors(work: Path, videos: list[Path], good: list[Path]) -> list[Any]:
    """Of each video's logs against all of those of `good`. One picture stands for the videos."""
    for folder in "tonight", "good":
        shutil.rmtree(work / folder, ignore_errors=True)
    for number, video in enumerate(videos):
        for folder, logged in ("tonight", [video]), ("good", good):
            run = work / folder / str(number)
            run.mkdir(parents=True)
            shutil.copy(ROOT / "tests/data/formats_1/frames/01.png", run)
            sum(map(Log.beside, logged), Log()).write_beside(run)
    return events_of(scan(work, work / "tonight", "--baseline", work / "good"), "log")


def measure_text(game: Path, work: Path) -> None:
    if broken := broken_builds(game, TEXT_FAULT):
        found = {event["input"] for event in events_of(scan(work, *broken), "text")}
        missed = [video.parent.name for video in broken if str(video) not in found]
        print(f"  text faults found: {len(found)} of {len(broken)}; missed {missed}")
    if clean := clean_play(game, "twins", "train", "hour"):
        results = scan(work, *clean)
        minutes = sum(one["end_time"] for one in results["inputs"]) / 60
        alarms = [event["look"] for event in events_of(results, "text")]
        print(f"  text in {minutes:.1f} clean minutes: {len(alarms)} false alarms {alarms}")


def named_in(work: Path, game: Path, video: Path) -> list[str]:
    """The files and shaders that a scan against the clean twin blames."""
    (work / "qa.ini").write_text("[text]\nenabled = no\n")
    twin = game / "baseline" / video.relative_to(game)
    events = scan(work, video, "--baseline", twin, "-c", work / "qa.ini")["events"]
    errors = [event["look"] for event in events if event["inspector"] == "log"]
    causes = [cause for event in events for cause in event["causes"]]
    return [line for line in dict.fromkeys([*errors, *causes]) if NAMES_A_FILE.search(line)]


def measure_log(game: Path, work: Path) -> None:
    named = {video: named_in(work, game, video) for video in broken_builds(game, FILE_FAULT)}
    for video, lines in named.items():
        print(f"    {video.parent.name}: {lines[:2]}")
    print(f"  builds that are named: {sum(map(bool, named.values()))} of {len(named)}")
    if train := clean_play(game, "train"):
        clean = clean_play(game, "twins", "loose", "hour")
        alarms = [event["look"] for event in new_errors(work, clean, train)]
        print(f"  log in {len(clean)} clean runs: {len(alarms)} false alarms {alarms}")


def measure_cost(game: Path, work: Path) -> None:
    seconds = []
    for enabled in "no", "yes":
        (work / "qa.ini").write_text(f"[text]\nenabled = {enabled}\n")
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        model = ROOT / "examples/demo/arena.gwm"
        scan(work, *clean_play(game, "train")[:1], "-m", model, "-c", work / "qa.ini")
        seconds.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    print(f"  text adds {seconds[1] / seconds[0] - 1:.0%} to {seconds[0]:.1f} s of processor time")


def main() -> None:
    measures = {"text": measure_text, "log": measure_log, "cost": measure_cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=measures)
    parser.add_argument("games", type=Path, nargs="+", help="folders that the benchmark recorded")
    options = parser.parse_args()
    for game in options.games:
        print(game.name, flush=True)
        with tempfile.TemporaryDirectory() as work:
            measures[options.what](game, Path(work))


if __name__ == "__main__":
    main()
