"""Regularity from an exported model under ONNX Runtime, with no other part of glitchwatch."""

import json
import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from planes import colour_planes, in_blocks, input_planes, shrink

Array = NDArray[np.float32]
APPEARANCE_FORMAT = 1

# These follow the program's own. The signals' scales and weights come from the model.
SMOOTHING = 6  # Frames.
COLOUR_SIGNALS = ("new_colours", "colour_fault", "steady_colour_fault", "novelty")
ABRUPT_CHANGE = 16
FADING = 0.85
FAULT_SHARE = 0.03  # Of the cells.
UNFAMILIAR_SHARE = 0.1
COLOUR_FAULT_SHARE = 0.02  # Of the patches.
NOVELTY_SHARE = 0.04
NEAREST_VIEWS = 8
KEY_PARTS = 3, 4  # Down and across.
UNIT_LEVEL = 127
PALETTE_BIN = 16  # Levels.
DARK_LEVEL = 12
CODEC_NOISE = 0.01
REPEAT_SHARE = 0.15


def top_mean(values: Array, share: float) -> float:
    return float(np.sort(values, None)[-max(1, int(share * values.size + 0.5)) :].mean())


def rebuilt_target(brightness: Array, rows: int, columns: int) -> Array:
    """The picture at four values a side for each cell, as [16, rows, columns]."""
    for axis, count in enumerate((4 * rows, 4 * columns)):
        side = brightness.shape[axis]
        spans = (range(i * side // count, -(-(i + 1) * side // count)) for i in range(count))
        brightness = np.stack([brightness.take(span, axis).mean(axis) for span in spans], axis)
    return brightness.reshape(rows, 4, columns, 4).transpose(1, 3, 0, 2).reshape(16, rows, columns)


def lasting(faults: Sequence[float]) -> float:
    weights = FADING ** np.arange(len(faults))[::-1]
    odds = np.exp(np.clip(faults, -100, 100))
    return math.log((weights * odds / (1 + odds)).sum() / (weights / (1 + odds)).sum())


def row_jump(
    first: NDArray[np.uint8], second: NDArray[np.uint8], third: NDArray[np.uint8]
) -> float:
    def changes(before: NDArray[np.uint8], after: NDArray[np.uint8]) -> NDArray[np.float64]:
        a, b = (frame.reshape(len(frame), -1).astype(int) for frame in (before, after))
        return np.asarray(2 * np.abs(a - b).sum(1) / ((a + b + 2 * DARK_LEVEL).sum(1) + 1))

    earlier, later = changes(first, second), changes(second, third)
    least, most = sorted((earlier.max(), later.max()))
    if least <= REPEAT_SHARE * most:
        return 0
    paces = np.log((later + CODEC_NOISE) / (earlier + CODEC_NOISE))
    return float(4 * np.abs(np.cumsum(paces - paces.mean())).max() / len(paces))


def sustained(values: Sequence[float]) -> float:
    return float(np.mean(sorted(values)[: len(values) - len(values) // 3]))


def regularity(calibration: dict[str, Any], warming_up: bool, **signals: float) -> float:
    counted = {name: scale for name, scale in calibration.items() if isinstance(scale, dict)}
    if unknown := sorted(counted.keys() - signals.keys()):
        raise ValueError(f"the model has the signal {unknown[0]!r}, which this script lacks")
    zs = {
        name: (signals[name] - scale["center"]) * scale["gain"]
        for name, scale in counted.items()
        if scale["gain"] > 0
    }
    # A familiar picture clears the decoder's error.
    if "novelty" in zs and "unfamiliarity" in zs:
        by_colour = max(0.0, *(zs[name] for name in COLOUR_SIGNALS))
        zs["unfamiliarity"] = min(zs["unfamiliarity"], 1 + 1.5 * by_colour)
    scaled = [(counted[name], z) for name, z in zs.items()]
    together = sum(scale["weight"] * z for scale, z in scaled)
    strangeness = max(together, *(z - scale["handicap"] for scale, z in scaled))
    x = 0.7 * (strangeness - warming_up * calibration.get("warm_up", 0) - 1.75)
    return float(0.5 - 0.5 * x / math.hypot(1, x))


def view_keys(views: NDArray[np.int8]) -> NDArray[np.int32]:
    """What each of [views, rows, columns, feature] is found by: its parts' mean features."""
    down, across = (
        np.arange(side) * parts // side
        for side, parts in zip(views.shape[1:3], KEY_PARTS, strict=True)
    )
    means = [
        views[:, (down[:, None] == y) & (across == x)].mean(1)
        for y in np.unique(down)
        for x in np.unique(across)
    ]
    return np.concatenate(means, 1).astype(np.int32)  # Rounds toward 0.


class Appearance:
    """The signals that need colour, for the frames of one recording."""

    def __init__(self, folder: Path, about: dict[str, Any]) -> None:
        self.shape = about["height"], about["width"], 3
        self.step = about["step"]
        self.network = onnxruntime.InferenceSession(folder / "colour.onnx")
        with np.load(folder / "appearance.npz") as arrays:
            if arrays["format"] > APPEARANCE_FORMAT:
                raise ValueError(f"{folder / 'appearance.npz'} needs a newer score.py")
            self.palette, self.views = arrays["palette"], arrays["views"]
        self.keys = view_keys(self.views)
        self.half_squares = np.square(self.keys).sum(1) // 2
        self.judged: dict[str, float] = {}

    def novelty(self, features: Array) -> float:
        """Of [rows, columns, feature]."""
        unit = features / np.sqrt(np.square(features).sum(2, keepdims=True) + 1e-12)
        view = np.floor(UNIT_LEVEL * unit + 0.5).astype(np.int8)
        ranks = self.half_squares - self.keys @ view_keys(view[None])[0]
        nearest = self.views[np.argsort(ranks, kind="stable")[:NEAREST_VIEWS]]
        seen, known = (one.reshape(-1, view.shape[2]).astype(np.float32) for one in (view, nearest))
        return top_mean(1 - (seen @ known.T).max(1) / UNIT_LEVEL**2, NOVELTY_SHARE)

    def signals(self, index: int, frame: NDArray[np.uint8], abrupt: bool) -> dict[str, float]:
        if frame.shape != self.shape:
            raise ValueError(f"frame {index} is {frame.shape}; this model takes RGB, {self.shape}")
        if index % self.step == 0 or abrupt:  # The frames between repeat what the network said.
            planes = colour_planes(frame)[None]
            features, verdicts = self.network.run(["features", "verdicts"], {"planes": planes})
            self.judged = {
                "colour_fault": top_mean(verdicts[0, 0], COLOUR_FAULT_SHARE),
                "novelty": self.novelty(features[0].transpose(1, 2, 0)),
            }
        red, green, blue = in_blocks(frame).mean(0).astype(int).transpose(2, 0, 1) // PALETTE_BIN
        return self.judged | {"new_colours": math.log1p((~self.palette[red, green, blue]).sum())}


def score(folder: Path, frames: Iterable[NDArray[np.uint8]]) -> Iterator[float]:
    """The frames are at the model's size, channels, frame rate and step.

    For a model with an Appearance they are RGB, at the Appearance's size.
    """
    encoder, reader = (
        onnxruntime.InferenceSession(folder / f"{name}.onnx") for name in ("encoder", "window")
    )
    about = json.loads(reader.get_modelmeta().custom_metadata_map["glitchwatch"])
    length = about["network"]["window"]
    window: deque[Array] = deque(maxlen=length)
    faults: deque[float] = deque(maxlen=min(length, SMOOTHING))
    colour_faults, jumps = faults.copy(), faults.copy()
    recent: deque[NDArray[np.uint8]] = deque(maxlen=3)
    appearance = Appearance(folder, about["appearance"]) if "appearance" in about else None
    previous = None
    for index, frame in enumerate(frames):
        # The first frame stands in for those before it.
        copies = length if previous is None else 1
        colour: dict[str, float] = {}
        if appearance is not None:
            small = shrink(frame, *(about["input"][key] for key in ("height", "width", "channels")))
            change = 0 if previous is None else np.abs(small.astype(int) - previous).mean()
            colour = appearance.signals(index, frame, bool(change > ABRUPT_CHANGE))
            colour_faults.extend([colour["colour_fault"]] * copies)
            colour["steady_colour_fault"] = lasting(colour_faults)
            frame = small
        planes = input_planes(frame, frame if previous is None else previous)
        recent.extend([frame] * (3 if previous is None else 1))
        jumps.extend([row_jump(*recent) if length > 1 else 0] * copies)
        previous = frame
        gates, features = encoder.run(None, {"planes": planes[None]})
        window.extend([gates] * copies)
        inputs = {f"gates_{i}": step for i, step in enumerate(window)} | {"features": features}
        logits, rebuilt = reader.run(["logits", "rebuilt"], inputs)
        faults.extend([top_mean(logits, FAULT_SHARE)] * copies)
        errors = np.square(rebuilt[0] - rebuilt_target(planes[0], *logits.shape[2:])).mean(0)
        yield regularity(
            about["calibration"],
            index < length + min(length, SMOOTHING) - 1,
            fault=faults[-1],
            lasting_fault=lasting(faults),
            unfamiliarity=math.sqrt(top_mean(errors, UNFAMILIAR_SHARE)),
            judder=sustained(jumps),
            **colour,
        )
