"""Labels, computed by comparing a broken play with a clean one of the same scene."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from benchmark.files import part_of, write_text
from benchmark.stage import Picture

COLUMNS = ["frame", "bug", "changed_share", "left", "top", "right", "bottom"]
CHANGED, PLAIN = 16, 32  # Levels by which a pixel must differ to count, and to be plain to see.
SAMPLES_ACROSS = 320
MASK_SIZE = 32, 24
LONGEST_SLIP = 2  # Frames.


class Label(NamedTuple):
    share: float
    box: tuple[int, int, int, int] | None = None  # Only a buggy frame has one.
    plain: bool = False
    mask: Picture | None = None  # Of a buggy frame: how much of each cell changed, from 0 to 255.


def spacing(width: int) -> int:
    return -(-width // SAMPLES_ACROSS)


def difference(shown: Picture, clean: Picture) -> Picture:
    """Of evenly spaced pixels, which are all that labels are made from."""
    step = spacing(shown.shape[1])
    one, other = (np.moveaxis(each[::step, ::step], 2, 0).copy() for each in (shown, clean))
    levels: Picture = (np.maximum(one, other) - np.minimum(one, other)).max(0)
    return levels


def least_of(differences: Iterable[Picture]) -> Picture:
    return min(differences, key=lambda levels: np.count_nonzero(levels > CHANGED))


def differences(shown: Sequence[Picture], clean: Sequence[Picture], slips: bool) -> list[Picture]:
    """In a play that slips, each frame is compared with the most alike of the clean ones near it.

    The clean play may have skipped that very moment, so it then takes its neighbours' least.
    """
    reach = LONGEST_SLIP if slips else 0
    spans = [slice(max(0, index - reach), index + reach + 1) for index in range(len(shown))]
    found = [
        least_of(difference(picture, other) for other in clean[span])
        for picture, span in zip(shown, spans, strict=True)
    ]
    return [least_of(found[span]) for span in spans]


def label(levels: Picture, size: tuple[int, int], least: float) -> Label:
    """Of the `difference` of pictures of `size`. `least` is the share that makes a frame buggy."""
    changed = levels > CHANGED
    share = float(np.count_nonzero(changed) / changed.size)
    if share <= least:
        return Label(share)
    step = spacing(size[0])
    left, right = np.flatnonzero(changed.any(0))[[0, -1]] * step
    top, bottom = np.flatnonzero(changed.any(1))[[0, -1]] * step
    box = left, top, min(right + step, size[0]) - 1, min(bottom + step, size[1]) - 1
    plain = np.count_nonzero(levels > PLAIN) / changed.size > least
    mask = Image.fromarray(changed).convert("L").resize(MASK_SIZE, Image.Resampling.BOX)
    return Label(share, box, bool(plain), np.asarray(mask))


def write_labels(path: Path, labels: Iterable[Label]) -> None:
    lines = [",".join(COLUMNS)]
    for frame, one in enumerate(labels):
        sides = ",".join(map(str, one.box)) if one.box else ",,,"
        lines.append(f"{frame},{one.box is not None:d},{one.share:.4f},{sides}")
    write_text(path, "\n".join(lines) + "\n")


def read_labels(path: Path) -> list[Label]:
    labels = []
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            left, top, right, bottom = (int(row[side] or 0) for side in COLUMNS[3:])
            box = (left, top, right, bottom) if row["bug"] == "1" else None
            labels.append(Label(float(row["changed_share"]), box))
    return labels


def write_array(path: Path, array: ArrayLike) -> None:
    with part_of(path).open("wb") as file:
        np.save(file, array)
    part_of(path).replace(path)


def write_masks(path: Path, labels: Iterable[Label]) -> None:
    empty = np.zeros(MASK_SIZE[::-1], np.uint8)
    write_array(path, [empty if one.mask is None else one.mask for one in labels])
