#!/usr/bin/env python3
"""Measure the inspectors `log` and `text` on the benchmark's games, for their pages in docs/."""

import argparse
import json
import re
import resource
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/bin/glitchwatch"
TEXT_FAULT = re.compile("glyphs|font|text_|raw_key|placeholder|mojibake")
FILE_FAULT = re.compile("(texture|models?)_missing|shader")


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


def new_errors(work: Path, pairs: Iterable[tuple[Path, list[Path]]]) -> list[Any]:
    """Of each video's log against those of its good runs. One picture stands for them all."""
    for folder in "tonight", "good":
        shutil.rmtree(work / folder, ignore_errors=True)
    for number, (video, good) in enumerate(pairs):
        for folder, videos in ("tonight", [video]), ("good", good):
            run = work / folder / str(number)
            run.mkdir(parents=True)
            shutil.copy(ROOT / "tests/data/formats_1/frames/01.png", run)
            logs = (one.with_suffix(".log").read_bytes() for one in videos)
            run.with_suffix(".log").write_bytes(b"\n".join(logs))
    if not (work / "good").exists():
        return []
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


def measure_log(game: Path, work: Path) -> None:
    broken = broken_builds(game, FILE_FAULT)
    twins = ((video, [game / "baseline" / video.relative_to(game)]) for video in broken)
    named = {event["input"] for event in new_errors(work, twins)}
    print(f"  builds with a new error in their log: {len(named)} of {len(broken)}")
    if train := clean_play(game, "train"):
        clean = clean_play(game, "twins", "hour")
        alarms = [event["look"] for event in new_errors(work, ((one, train) for one in clean))]
        print(f"  log in {len(clean)} clean runs: {len(alarms)} false alarms {alarms}")


def measure_cost(game: Path, work: Path) -> None:
    seconds = []
    for enabled in "no", "yes":
        (work / "qa.ini").write_text(f"[text]\nenabled = {enabled}\n")
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        model = ROOT / "examples/demo/arena.gwm"
        scan(work, *clean_play(game, "twins")[:2], "-m", model, "-c", work / "qa.ini")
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
