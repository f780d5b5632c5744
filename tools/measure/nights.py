#!/usr/bin/python3 -B
"""Simulate ten nights in which bugs come and go, and see what `history` makes of them.

Each of a game's twelve scenes is a test. A bug is one way of breaking the build, and shows in every
scene that was recorded with it. A test with no bug has no event. Needs ffmpeg and the game's files.
"""

import argparse
import json
import random
import shutil
import sqlite3
import subprocess
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

from benchmark_scans import MODES, causes, glitchwatch, scan, scan_test_set

NIGHTS = range(1, 11)
CLEAN = "clean"
# By night and scene: the kind that is broken there.
Plan = dict[tuple[int, str], str]


def played_again(clip: Path, to: Path) -> Path:
    if not to.exists():
        to.parent.mkdir(parents=True, exist_ok=True)
        unfinished = to.with_name("." + to.name)
        start = random.Random(clip.name).randrange(8, 25)
        filters = f"trim=start_frame={start},setpts=PTS-STARTPTS,scale='min(iw,640)':-2"
        options = ["-vf", filters, "-threads", "1", "-preset", "superfast", "-crf", "24"]
        command = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-threads", "1", "-i", str(clip)]
        subprocess.run([*command, *options, unfinished], check=True)
        unfinished.rename(to)
    return to


def take_apart(results: Path, into: Path) -> None:
    """For each input, a folder of results as KIND/SCENE and one without events as clean/SCENE."""
    summary = json.loads((results / "events.json").read_text())
    header, *lines = (results / "features.jsonl").read_text().splitlines(keepends=True)
    inputs = [json.loads(line)["input"] for line in lines]
    for about in summary["inputs"]:
        kind, scene = about["test_name"].split("/")
        events = [one for one in summary["events"] if one["input"] == about["input"]]
        own = [line for line, name in zip(lines, inputs, strict=True) if name == about["input"]]
        for name, kept in (kind, len(events)), (CLEAN, 0):
            folder = into / name / scene
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            part = {"inputs": [about | {"test_name": scene}], "events": events[:kept]}
            (folder / "events.json").write_text(json.dumps(summary | part))
            (folder / "features.jsonl").write_text("".join([header, *own[: 1 + kept]]))
            (folder / "evidence.jsonl").symlink_to(results.resolve() / "evidence.jsonl")


def draw_plan(broken: dict[str, str], rng: random.Random) -> Plan:
    """At most one bug of each kind. A quarter of them come back after a fix."""
    scenes = defaultdict(list)
    for clip, cause in broken.items():
        kind, scene = clip.split("/")
        scenes[kind, cause].append(scene)
    plan: Plan = {}
    for kind, cause in rng.sample(sorted(scenes), len(scenes)):
        first = rng.choice(NIGHTS[1:-1])
        nights = list(range(first, first + rng.randint(2, 4)))
        if rng.random() < 0.25:
            nights += [nights[-1] + 2, nights[-1] + 3]
        cells = [(night, one) for night in nights if night in NIGHTS for one in scenes[kind, cause]]
        if kind not in plan.values() and not plan.keys() & cells:
            plan |= dict.fromkeys(cells, kind)
    return plan


def run_nights(plan: Plan, parts: Path, folder: Path) -> Counter[str]:
    store, site = folder / "history.db", folder / "site"
    scenes = sorted(one.name for one in (parts / "0" / CLEAN).iterdir())
    for night in NIGHTS:
        runs = [parts / str(night % 2) / plan.get((night, one), CLEAN) / one for one in scenes]
        glitchwatch("history", "add", store, *runs, "--build", night)
    glitchwatch("history", "report", store, "-o", site)
    listed = {bug["id"]: bug for bug in json.loads((site / "history.json").read_text())["bugs"]}
    entries, kinds, nights = defaultdict(set), defaultdict(set), defaultdict(set)
    with closing(sqlite3.connect(store)) as database:
        query = "SELECT bug, build, test FROM sightings JOIN runs ON runs.id = run"
        for entry, night, scene in database.execute(query):
            if kind := plan.get((night, scene)):
                entries[kind].add(entry)
                kinds[entry].add(kind)
                nights[kind].add(night)
    outcomes: Counter[str] = Counter()
    for kind in set(plan.values()):
        first = min(night for (night, _), there in plan.items() if there == kind)
        if first not in nights[kind]:
            outcomes["not seen on its first night"] += 1
        elif any(len(kinds[entry]) > 1 for entry in entries[kind]):
            outcomes["shares an entry"] += 1
        elif len(entries[kind]) > 1:
            outcomes["several entries"] += 1
        elif listed[min(entries[kind])]["first_build"] != str(first):
            outcomes["wrong first build"] += 1
        else:
            outcomes["right"] += 1
    return outcomes


def measure(data: Path, model: str | None, given: argparse.Namespace) -> Counter[str]:
    own = given.work / data.name
    first = scan_test_set(data, Path(model.format(game=data.name)) if model else None, given.work)
    broken = causes(data, given.work)
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        parts = Path(scratch)
        for half in "01":
            take_apart(first, parts / half)
        if given.again:
            events = json.loads((first / "events.json").read_text())["events"]
            seen = {Path(*Path(one["input"]).parts[-2:]) for one in events} & set(map(Path, broken))
            clips = {
                name: played_again(data / "test" / name, own / "again" / name) for name in seen
            }
            second = Path((given.second_model or model).format(game=data.name)) if model else None
            take_apart(scan(clips, data, second, own / f"{first.name}_again"), parts / "0")
        for draw in range(given.draws):
            plan = draw_plan(broken, random.Random(draw))
            outcomes += run_nights(plan, parts, parts / f"draw{draw}")
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+", help="data sets, each named after its game")
    parser.add_argument("--model", required=True, help="such as models/{game}.gwm")
    parser.add_argument(
        "--again",
        action="store_true",
        help="on even nights, start each recording later and encode it again",
    )
    parser.add_argument("--second-model", help="with --again, the model of those nights")
    parser.add_argument("--work", type=Path, required=True, help="where scans are kept")
    parser.add_argument("--modes", nargs="+", choices=MODES, default=MODES)
    parser.add_argument("--draws", type=int, default=10, help="how many times ten nights")
    given = parser.parse_args()
    for data in given.data:
        for mode in given.modes:
            outcomes = measure(data, given.model if mode == "model" else None, given)
            share = outcomes["right"] / outcomes.total()
            print(
                f"{data.name}, {mode}: {share:.0%} of {outcomes.total()}",
                dict(outcomes),
                flush=True,
            )


if __name__ == "__main__":
    main()
