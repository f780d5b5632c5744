"""Scans of the benchmark's broken clips, kept between runs, and the truth about their events."""

import base64
import csv
import hashlib
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "eval"))
from benchmark.game import LASTING, RATE, Scene, load_game  # noqa: E402

PROGRAM = os.environ.get("GLITCHWATCH_PROGRAM", ROOT / "build/bin/glitchwatch")
MODES = "model", "baseline"
Floats = NDArray[np.float64]


def glitchwatch(*arguments: object) -> None:
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)


def gather(files: Mapping[Path, Path], folder: Path) -> Path:
    """As copies, for a scan takes several links to one file as one recording."""
    for name, file in files.items():
        if not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / name)
    return folder


def scan(clips: Mapping[Path, Path], data: Path, model: Path | None, out: Path) -> Path:
    """Of clips by their names, KIND/SCENE.mp4. With no model, against their clean twins."""
    if not (out / "events.json").exists():
        judge: list[object] = ["-m", model]
        if model is None:
            twins = {name: data / "twins" / name.name for name in clips}
            twins = {name: twin for name, twin in twins.items() if twin.exists()}
            clips = {name: clips[name] for name in twins}
            judge = ["--baseline", gather(twins, Path(f"{out}.twins"))]
        inputs = gather(clips, Path(f"{out}.clips"))
        glitchwatch("scan", inputs, *judge, "--threads", 1, "-o", out)
    return out


def scan_test_set(data: Path, model: Path | None, work: Path) -> Path:
    clips = {
        clip.relative_to(data / "test"): clip
        for clip in sorted(data.glob("test/*/*.mp4"))
        if clip.parent.name != "normal"
    }
    return scan(clips, data, model, work / data.name / ("model" if model else "baseline"))


def causes(data: Path, work: Path) -> dict[str, str]:
    """For each clip of a broken build, a hash of the files that break it."""
    kept = work / data.name / "causes.json"
    if not kept.exists():
        game, found = load_game(data.name), {}
        for clip in sorted(data.glob(f"test/{LASTING}*/*.mp4")):
            level, seed = clip.stem.rsplit("_", 1)
            with tempfile.TemporaryDirectory() as home:
                run = game.launch(Scene(level, int(seed), 12 * RATE), Path(home))
                whole = files_in(run.home)
                fault = game.lasting[clip.parent.name.removeprefix(LASTING)]
                fault.make(run, random.Random(f"fault {seed}"))
                broken = repr(sorted(files_in(run.home) - whole)).encode()
            found[f"{clip.parent.name}/{clip.name}"] = hashlib.sha256(broken).hexdigest()[:6]
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(found))
    return dict(json.loads(kept.read_text()))


def files_in(folder: Path) -> set[tuple[str, bytes]]:
    files = [file for file in folder.rglob("*") if file.is_file()]
    return {(str(file.relative_to(folder)), file.read_bytes()) for file in files}


@dataclass
class TrueEvents:
    """The described events of one scan that overlap a labelled bug."""

    clips: NDArray[np.str_]
    kinds: NDArray[np.str_]
    causes: NDArray[np.str_]  # Empty for a passing kind.
    values: Floats  # [events, a description's length]


def true_events(results: Path, data: Path, work: Path) -> TrueEvents:
    events = json.loads((results / "events.json").read_text())["events"]
    lines = map(json.loads, (results / "features.jsonl").read_text().splitlines())
    clips, values = [], []
    for event, line in zip(events, (one for one in lines if "first_frame" in one), strict=True):
        clip = Path(*Path(event["input"]).parts[-2:])
        with (data / "test" / clip.with_suffix(".csv")).open() as file:
            labels = list(csv.DictReader(file))[event["first_frame"] : event["last_frame"] + 1]
        if line["description"] and any(row["bug"] == "1" for row in labels):
            clips.append(str(clip))
            packed = base64.b64decode(line["description"].removeprefix("1:"))
            values.append(np.frombuffer(packed[1:], "<i2") / 4096)
    known = causes(data, work)
    return TrueEvents(
        np.array(clips),
        np.array([clip.split("/")[0] for clip in clips]),
        np.array([known.get(clip, "") for clip in clips]),
        np.array(values),
    )
