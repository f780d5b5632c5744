"""Regularity from an exported model under ONNX Runtime, with no other part of glitchwatch."""

import json
import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from appearance_1 import ColourSignals
from comparator import Comparator
from numpy.typing import NDArray
from planes import input_planes, shrink, top_mean

Array = NDArray[np.float32]
APPEARANCE_FORMAT = 2

# These follow the program's own. The signals' scales and weights come from the model.
SMOOTHING = 6  # Frames.
COLOUR_SIGNALS = ("new_colours", "colour_fault", "steady_colour_fault", "novelty")
ABRUPT_CHANGE = 16
FADING = 0.85
FAULT_SHARE = 0.03  # Of the cells.
UNFAMILIAR_SHARE = 0.1
FRAME_SHARE = 1 / 64  # Of the patches.
LOG_ODDS_OF_MOTION = 2
DARK_LEVEL = 12
CODEC_NOISE = 0.01
REPEAT_SHARE = 0.15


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


def regularity_of(strangeness: float) -> float:
    x = 0.7 * (strangeness - 1.75)
    return 0.5 - 0.5 * x / math.hypot(1, x)


def regularity(calibration: dict[str, Any], warming_up: bool, **signals: float) -> float:
    counted = {name: scale for name, scale in calibration.items() if isinstance(scale, dict)}
    if unknown := sorted(counted.keys() - signals.keys()):
        raise ValueError(f"the model has the signal {unknown[0]!r}, which this script lacks")
    zs = {
        name: (signals[name] - scale["center"]) * scale["gain"]
        for name, scale in counted.items()
        if scale["gain"] > 0
    }
    # In a model of format 2, a familiar picture clears the decoder's error.
    if "novelty" in zs and "unfamiliarity" in zs:
        by_colour = max(0.0, *(zs[name] for name in COLOUR_SIGNALS))
        zs["unfamiliarity"] = min(zs["unfamiliarity"], 1 + 1.5 * by_colour)
    scaled = [(counted[name], z) for name, z in zs.items()]
    together = sum(scale["weight"] * z for scale, z in scaled)
    strangeness = max(together, *(z - scale["handicap"] for scale, z in scaled))
    return regularity_of(strangeness - warming_up * calibration.get("warm_up", 0))


def load_appearance(folder: Path) -> Comparator | ColourSignals:
    with np.load(folder / "appearance.npz") as arrays:
        if arrays["format"] > APPEARANCE_FORMAT:
            raise ValueError(f"{folder / 'appearance.npz'} needs a newer score.py")
        return (ColourSignals if arrays["format"] == 1 else Comparator)(folder, dict(arrays))


def scaled(calibration: dict[str, Any], name: str, value: float) -> float:
    scale = calibration.get(name, {"center": 0, "gain": 0})
    return float((value - scale["center"]) * scale["gain"])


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
    appearance = load_appearance(folder) if "appearance" in about else None
    previous = None
    held, had_new_colours = 0.0, False
    for index, picture in enumerate(frames):
        # The first frame stands in for those before it.
        copies = length if previous is None else 1
        frame, due = picture, False
        if appearance is not None:
            shape = about["appearance"]["height"], about["appearance"]["width"], 3
            if picture.shape != shape:
                raise ValueError(f"frame {index} is {picture.shape}; this model takes RGB, {shape}")
            frame = shrink(
                picture, *(about["input"][key] for key in ("height", "width", "channels"))
            )
            change = 0 if previous is None else np.abs(frame.astype(int) - previous).mean()
            due = index % about["appearance"]["step"] == 0 or bool(change > ABRUPT_CHANGE)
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
        warming_up = index < length + min(length, SMOOTHING) - 1
        unfamiliarity = math.sqrt(top_mean(errors, UNFAMILIAR_SHARE))
        if isinstance(appearance, Comparator):
            new_colours = bool(appearance.new_colours(picture).any())
            due, had_new_colours = due or new_colours != had_new_colours, new_colours
            hottest = held
            if due or faults[-1] > 0:
                signals = [
                    ("fault", faults[-1]),
                    ("unfamiliarity", unfamiliarity),
                    ("judder", jumps[-1]),
                    ("judder", sustained(jumps)),
                ]
                cues = np.array([scaled(about["gray_calibration"], *one) for one in signals])
                hottest = top_mean(appearance.log_odds(picture, logits[0, 0], cues), FRAME_SHARE)
            held, scales = hottest if due else held, about["calibration"]
            for name, value in ("lasting_fault", lasting(faults)), ("judder", sustained(jumps)):
                hottest += 0 if warming_up else LOG_ODDS_OF_MOTION * scaled(scales, name, value)
            yield regularity_of(scaled(scales, "frame", hottest))
            continue
        colour = {} if appearance is None else appearance.signals(picture, due)
        if colour:
            colour_faults.extend([colour["colour_fault"]] * copies)
            colour["steady_colour_fault"] = lasting(colour_faults)
        yield regularity(
            about["calibration"],
            warming_up,
            fault=faults[-1],
            lasting_fault=lasting(faults),
            unfamiliarity=unfamiliarity,
            judder=sustained(jumps),
            **colour,
        )
