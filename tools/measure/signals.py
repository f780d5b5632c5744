#!/usr/bin/env python3
"""Print what each of a model's signals adds, on a data set that eval/benchmark/record made.

SIGNALS is the program that `cmake --build build/cpu --target signals` makes. Each row joins the
signals of one more source, with the model's own scales. A bug counts as caught when its highest
frame is above every frame of test/normal, so all rows have the same false alarms: none.
"""

import argparse
import csv
import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
SOURCES = {
    "ConvLSTM": ("fault", "lasting_fault", "unfamiliarity"),
    "+ rows": ("judder",),
    "+ palette": ("new_colours",),
    "+ colour network": ("colour_fault", "steady_colour_fault"),
    "+ views": ("novelty",),
}


def calibration_of(model: Path) -> dict[str, Any]:
    with model.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
    return dict(json.loads(header["__metadata__"]["glitchwatch"])["calibration"])


def labels_of(clip: Path, frames: int) -> NDArray[np.bool_]:
    buggy = np.zeros(frames, dtype=bool)
    if clip.with_suffix(".csv").exists():
        with clip.with_suffix(".csv").open() as file:
            buggy[[int(row["frame"]) for row in csv.DictReader(file) if row["bug"] == "1"]] = True
    return buggy


def auc(buggy: Values, clean: Values) -> float:
    return float(np.searchsorted(np.sort(clean), buggy).mean() / len(clean))


def peaks_of_bugs(strangeness: Values, buggy: NDArray[np.bool_]) -> list[float]:
    frames = np.flatnonzero(buggy)
    bugs = np.split(frames, np.flatnonzero(np.diff(frames) > 35) + 1)
    return [strangeness[bug[0] : bug[-1] + 11].max() for bug in bugs if len(bug)]


def figures(curves: dict[Path, Values], lasting: bool) -> str:
    """Mean AUC over kinds, and the share caught."""
    normal = np.concatenate(
        [curve for clip, curve in curves.items() if clip.parent.name == "normal"]
    )
    aucs, peaks = [], []
    for kind in {clip.parent.name for clip in curves} - {"normal"}:
        if kind.startswith("lasting_") != lasting:
            continue
        clips = [
            (curve, labels_of(clip, len(curve)))
            for clip, curve in curves.items()
            if clip.parent.name == kind
        ]
        clean = normal if lasting else np.concatenate([curve[~buggy] for curve, buggy in clips])
        aucs.append(auc(np.concatenate([curve[buggy] for curve, buggy in clips]), clean))
        for curve, buggy in clips:
            found = peaks_of_bugs(curve, buggy)
            peaks += [max(found)] if lasting else found
    return f"{np.mean(aucs):.3f} / {np.mean(np.array(peaks) > normal.max()):.0%}" if aucs else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("signals", "model", "data"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    clips = sorted(arguments.data.glob("test/*/*.mp4"))
    printed = subprocess.check_output([arguments.signals, arguments.model, *clips], text=True)
    rows = np.genfromtxt(printed.splitlines(), delimiter=",", names=True)
    scales = calibration_of(arguments.model)

    print("| Signals | Passing: AUC / caught | Lasting: AUC / caught |\n|---|---|---|")
    zs: dict[str, Values] = {}
    for source, names in SOURCES.items():
        zs |= {name: (rows[name] - scales[name]["center"]) * scales[name]["gain"] for name in names}
        counted = dict(zs)
        # As in Strangeness, a familiar picture clears the decoder's error.
        if "colour_fault" in zs:
            of_colour = zs.keys() - SOURCES["ConvLSTM"] - set(SOURCES["+ rows"])
            by_colour = np.max([zs[name] for name in of_colour], axis=0)
            counted["unfamiliarity"] = np.minimum(zs["unfamiliarity"], 1 + 1.5 * by_colour.clip(0))
        joined = np.maximum(
            np.sum([scales[name]["weight"] * z for name, z in counted.items()], axis=0),
            np.max([z - scales[name]["handicap"] for name, z in counted.items()], axis=0),
        )
        joined[rows["warming_up"] == 1] -= scales["warm_up"]
        curves = {clip: joined[rows["recording"] == i] for i, clip in enumerate(clips)}
        print(f"| {source} | {figures(curves, False)} | {figures(curves, True)} |")


if __name__ == "__main__":
    main()
