#!/usr/bin/env python3
"""Measure the figures in docs/evaluation.md. Needs ffmpeg, and for stills, flip-evaluator."""

import argparse
import csv
import json
import os
import random
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("GLITCHWATCH_PROGRAM", ROOT / "build/bin/glitchwatch")
FRAME_RATE = 15  # The benchmark's.


def ffmpeg(*arguments: object) -> list[str]:
    return ["ffmpeg", "-nostdin", "-v", "error", "-threads", "1", *map(str, arguments)]


def encode(source: Path, filters: str, quality: int, to: Path) -> Path:
    if not to.exists():
        to.parent.mkdir(parents=True, exist_ok=True)
        unfinished = to.with_name("." + to.name)
        options = "-vf", filters, "-threads", 1, "-preset", "veryfast", "-crf", quality
        subprocess.run(ffmpeg("-y", "-i", source, *options, unfinished), check=True)
        unfinished.rename(to)
    return to


def degrade(source: Path, to: Path) -> Path:
    """At another size and gamma, from a later start, and without a random frame in twenty."""
    rng = random.Random(source.name)
    closing_up = rng.choice([f"setpts=N/{FRAME_RATE}/TB", f"setpts=PTS-STARTPTS,fps={FRAME_RATE}"])
    filters = (
        f"select='gte(n,{rng.randrange(10, 40)})*gte(random(0),0.05)',{closing_up},"
        f"scale=trunc(iw*{rng.choice([0.667, 0.75])}/2)*2:-2,"
        f"eq=gamma={rng.choice([0.9, 1.1, 1.15])}"
    )
    return encode(source, filters, 26, to)


def every_other(source: Path, first: int, cache: Path) -> Path:
    """Its even or its odd frames. The one is a replay of the other that is always a tick out."""
    to = cache / f"from_{first}" / source.resolve().relative_to("/")
    filters = f"select='eq(mod(n,2),{first})',setpts=N/{FRAME_RATE}/TB,fps={FRAME_RATE}"
    return encode(source, filters, 23, to)


def scan(*arguments: object) -> Any:
    with tempfile.TemporaryDirectory() as out:
        command = [PROGRAM, "scan", "-o", out, "--threads", 1, *arguments]
        done = subprocess.run([*map(str, command)], capture_output=True, text=True)
        if done.returncode not in (0, 1) and "error:" in done.stderr:
            raise SystemExit(done.stderr)
        return json.loads(Path(out, "events.json").read_text())


def compare(pairs: Iterable[tuple[Path, Path]]) -> tuple[dict[int, list[Any]], int]:
    """The comparison's events for each pair of tonight and approved, and the frames compared."""
    with tempfile.TemporaryDirectory() as folder:
        for number, pair in enumerate(pairs):
            for side, video in zip(("tonight", "approved"), pair, strict=True):
                Path(folder, side).mkdir(exist_ok=True)
                Path(folder, side, f"{number}.mp4").symlink_to(video.resolve())
        results = scan(Path(folder, "tonight"), "--baseline", Path(folder, "approved"))
    if not all(one["baseline"]["runs"] for one in results["inputs"]):
        raise SystemExit("some clips were not compared")
    events = defaultdict(list)
    for event in results["events"]:
        if event["inspector"] in ("baseline", "replay_drift"):
            events[int(Path(event["input"]).stem)].append(event)
    return events, sum(one["baseline"]["frames_compared"] for one in results["inputs"])


def stretches(clip: Path) -> list[list[tuple[int, float]]]:
    """Each bug's frames, with the share of the screen that is wrong in each."""
    found: list[list[tuple[int, float]]] = []
    with clip.with_suffix(".csv").open() as file:
        for row in csv.DictReader(file):
            if row["bug"] != "1":
                continue
            if not found or int(row["frame"]) - found[-1][-1][0] > 35:
                found.append([])
            found[-1].append((int(row["frame"]), float(row["changed_share"])))
    return found


def bugs(args: argparse.Namespace) -> None:
    kinds = sorted((args.data / "baseline/test").iterdir())
    twins = [twin for kind in kinds for twin in sorted(kind.glob("*.mp4"))[: args.clips]]
    clips = [args.data / twin.relative_to(args.data / "baseline") for twin in twins]
    for name in args.twins:
        pairs = zip(clips, twins, strict=True)
        if name == "degraded":
            copies = [degrade(twin, args.cache / args.data.name / twin.name) for twin in twins]
            pairs = zip(clips, copies, strict=True)
        events, _ = compare(pairs)
        counts: Counter[tuple[str, bool]] = Counter()
        for number, clip in enumerate(clips):
            for bug in stretches(clip):
                caught = any(
                    event["inspector"] == "baseline"
                    and event["first_frame"] <= bug[-1][0] + 10
                    and event["last_frame"] >= bug[0][0]
                    for event in events[number]
                )
                counts["all", caught] += 1
                counts["lasting", caught] += clip.parent.name.startswith("lasting_")
                counts["under 5%", caught] += max(share for _, share in bug) < 0.05
                if not caught:
                    print(f"  missed {clip}, frames {bug[0][0]}-{bug[-1][0]}")
        drifts = sum(one["inspector"] != "baseline" for some in events.values() for one in some)
        parts = (
            f"{part} {counts[part, True]} of {counts[part, True] + counts[part, False]}"
            for part in ("all", "lasting", "under 5%")
        )
        print(f"{name} twin, {len(clips)} clips: {', '.join(parts)}; {drifts} taken for drift")


def clean(args: argparse.Namespace) -> None:
    for name in args.copies:
        copies = [args.cache / name / video.resolve().relative_to("/") for video in args.videos]
        for video, copy in zip(args.videos, copies, strict=True):
            degrade(video, copy) if name == "degraded" else encode(video, "null", 23, copy)
        events, frames = compare(zip(args.videos, copies, strict=True))
        for number, some in events.items():
            for event in some:
                print(f"  {args.videos[number]}: {event['first_frame']}-{event['last_frame']}")
        alarms = sum(map(len, events.values()))
        print(f"{name} copy: {alarms} false alarms in {frames / FRAME_RATE / 60:.1f} minutes")


def stills(args: argparse.Namespace) -> None:
    import flip_evaluator as flip

    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for part in "old_build", "other_gpu":
        tonight, approved = args.data / part / "tonight", args.data / part / "approved"
        results = scan(tonight, "--stills", "--baseline", approved)
        flagged = sorted({event["input"] for event in results["events"]})
        print(f"glitchwatch, {part}: {len(flagged)} of {len(results['inputs'])} flagged")
        for one in results["inputs"]:
            if (one["input"] in flagged) != (part == "old_build"):
                print("  wrong:", one["test_name"])
            pair = [flip.load(str(side / one["test_name"])) for side in (approved, tonight)]
            levels = 255 * abs(pair[0] - pair[1]).max(2)
            scores["mean pixel difference"][part].append(levels.mean())
            scores["share of pixels off by over 16"][part].append((levels > 16.5).mean())
            scores["mean FLIP"][part].append(flip.evaluate(*pair, "LDR", applyMagma=False)[1])
    for name, of in scores.items():
        bad, good = of["old_build"], of["other_gpu"]
        rows = [(sum(x >= at for x in bad), sum(x >= at for x in good), at) for at in bad]
        hits, alarms, at = max(rows, key=lambda row: row[0] / len(bad) - row[1] / len(good))
        print(f"{name}, from {at:.3g}: {hits} of {len(bad)}, and {alarms} of {len(good)}")


def cost(command: Iterable[object]) -> tuple[float, float, float]:
    """Seconds of CPU, seconds by the clock, and the most MiB."""
    start = time.perf_counter()
    child = subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        raise subprocess.CalledProcessError(child.returncode, child.args)
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024


def speed(args: argparse.Namespace) -> None:
    large = "scale=1920:1080"
    pair = [encode(args.video, large, crf, args.cache / f"1080p_{crf}.mp4") for crf in (20, 23)]
    if args.loose:
        pair = [every_other(pair[0], first, args.cache) for first in (1, 0)]
    with tempfile.TemporaryDirectory() as folder:
        for times in args.repeats:
            long = [Path(folder, f"{times}_{side}.mp4") for side in ("tonight", "approved")]
            for video, to in zip(pair, long, strict=True):
                looping = "-stream_loop", times - 1, "-i", video, "-c", "copy", to
                subprocess.run(ffmpeg(*looping), check=True)
            decoding = [cost(ffmpeg("-i", video, "-f", "null", "-")) for video in long]
            options = "--baseline", long[1], "--threads", 1, "-o", Path(folder, "out")
            cpu, clock, mebibytes = cost([PROGRAM, "scan", long[0], *options])
            both = [sum(one[i] for one in decoding) for i in (0, 1)]
            print(
                f"{times} times over: {cpu:.1f} s of CPU, {cpu / both[0]:.2f} times that of "
                f"decoding both ({clock / both[1]:.2f} by the clock), {mebibytes:.0f} MiB"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=ROOT / "build/baseline_copies")
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("bugs", help="a game's bugs, against their clean twins")
    command.add_argument("data", type=Path, help="what eval/benchmark/record wrote")
    command.add_argument("--clips", type=int, help="of each kind; by default all")
    twins = ["exact", "degraded"]
    command.add_argument("--twins", nargs="+", choices=twins, default=twins)
    command.set_defaults(run=bugs)
    command = commands.add_parser("clean", help="bug-free videos, against copies of themselves")
    command.add_argument("videos", type=Path, nargs="+")
    copies = ["encoded", "degraded"]
    command.add_argument("--copies", nargs="+", choices=copies, default=copies)
    command.set_defaults(run=clean)
    command = commands.add_parser("stills", help="screenshots, beside a pixel difference and FLIP")
    command.add_argument("data", type=Path, help="has {old_build,other_gpu}/{approved,tonight}")
    command.set_defaults(run=stills)
    command = commands.add_parser("speed", help="time and memory at 1080p")
    command.add_argument("video", type=Path)
    command.add_argument("--repeats", type=int, nargs="+", default=[1, 4])
    command.add_argument("--loose", action="store_true", help="of a replay that is a tick out")
    command.set_defaults(run=speed)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
