"""The comparator's evidence in NumPy, as models/appearance/ computes it."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from planes import colour_planes, in_blocks

Array = NDArray[Any]

# These follow the program's own.
KEY_PARTS = 3, 4  # Down and across.
NEAREST_VIEWS, VIEWS_FOR_LAYOUT, VIEWS_FOR_SPOTS = 8, 4, 128
MOST_PATCHES_AT_FULL_EFFORT = 768
LAYOUT_REACH = 2
USUAL_COST = 128 * 4**2
SUMMARY_LEVELS = 40
PLAIN = 10  # Measures.
DETAIL, SUMMARY = slice(0, 16), slice(16, 22)  # Of the colour planes.
PALETTE_BIN = 16  # Levels.
LARGEST_INPUT = 30
LOG_ODDS_OF_NEW_COLOURS = 15
SPOTTER_PRIOR_LOG_ODDS = -2


def in_squares(values: Array, side: int) -> Array:
    """From [rows, columns, ...] to [squares, side * side, ...]."""
    rows, columns, *rest = values.shape
    split = values.reshape(rows // side, side, columns // side, side, *rest)
    return split.swapaxes(1, 2).reshape(-1, side * side, *rest)


def quarter_means(blocks: Array) -> Array:
    return in_squares(in_squares(blocks, 2).mean(1).reshape(len(blocks) // 2, -1), 2)


def pooled(values: Array, size: tuple[int, int], reduce: Any) -> Array:
    """Over the first two axes, as LibTorch's adaptive pooling."""
    for axis, count in enumerate(size):
        side = values.shape[axis]
        spans = (range(i * side // count, -(-(i + 1) * side // count)) for i in range(count))
        values = np.stack([reduce(values.take(span, axis), axis) for span in spans], axis)
    return values


def in_bytes(levels: Array) -> Array:
    rounded: Array = levels.round().clip(-127, 127)
    return rounded


def distance(cost: Array) -> Array:
    logarithm: Array = np.log(cost / USUAL_COST + 0.05)
    return logarithm


def with_neighbours(pairs: Array, stride: int) -> Array:
    sums = pairs.copy()
    for by in range(stride, LAYOUT_REACH * stride + 1, stride):
        sums[by:, :, by:] += pairs[:-by, :, :-by]
        sums[:-by, :, :-by] += pairs[by:, :, by:]
    return sums


def quantile(values: Array, share: float) -> float:
    return float(np.sort(values)[int(share * len(values))])


class Comparator:
    def __init__(self, folder: Path, arrays: dict[str, Array]) -> None:
        self.network = onnxruntime.InferenceSession(folder / "colour.onnx")
        self.heads = onnxruntime.InferenceSession(folder / "heads.onnx")
        if arrays["spotted"].size:
            self.spotter = onnxruntime.InferenceSession(folder / "spotter.onnx")
        self.arrays = arrays
        self.grid: tuple[int, int] = arrays["descriptors"].shape[1:3]
        self.keys = arrays["keys"].astype(np.float64)
        self.descriptors, self.summaries = (
            arrays[name].reshape(len(self.keys), -1, arrays[name].shape[-1])
            for name in ("descriptors", "summaries")
        )
        self.effort = min(1, MOST_PATCHES_AT_FULL_EFFORT / self.descriptors.shape[1]) ** 2

    def new_colours(self, frame: NDArray[np.uint8]) -> Array:
        colours = (in_blocks(frame).mean(0) + 0.5).astype(int)
        red, green, blue = colours.transpose(2, 0, 1) // PALETTE_BIN
        shares: Array = in_squares(~self.arrays["palette"][red, green, blue], 4).mean(1)
        return shares

    def plain_measures(self, planes: Array) -> Array:
        blocks, fixed = in_squares(planes[..., SUMMARY], 4), self.arrays["fixed_detail"]
        means = blocks.mean(1)
        light = blocks[..., 0] - means[:, :1]
        expected = quarter_means(np.square(fixed).mean(2))
        lost = expected - quarter_means((fixed * planes[..., DETAIL]).mean(2))
        losses = lost.mean(1) / (expected.mean(1) + 0.03), (lost / (expected + 0.06)).max(1)
        return np.column_stack([means, light.max(1), -light.min(1), *losses])

    def match(self, key: Array, own: Array) -> dict[str, Array]:
        patches = len(own)
        key_costs = np.square(self.keys - key).sum(1)
        views = np.argsort(key_costs, kind="stable")[: max(1, int(NEAREST_VIEWS * self.effort))]
        theirs = self.descriptors[views].astype(np.float64)
        every = theirs.reshape(-1, own.shape[1])
        squares = np.square(own).sum(1)
        flat = squares[:, None] + np.square(every).sum(1) - 2 * own @ every.T
        costs, most_like = flat.reshape(patches, -1, patches), flat.argmin(1)
        pairs = distance(costs[:, :VIEWS_FOR_LAYOUT])
        pairs -= pairs.mean((1, 2), keepdims=True)
        layouts = with_neighbours(with_neighbours(pairs, 1), self.grid[1]).reshape(patches, -1)
        expected, here, unshown = layouts.argmin(1), costs.diagonal(0, 0, 2), distance(costs.min(0))
        spots = self.descriptors[: max(1, int(VIEWS_FOR_SPOTS * self.effort))]
        place = np.log(min(key_costs[views[0]] / len(key), 127) + 1)
        summaries = self.summaries[views] / SUMMARY_LEVELS
        others = [
            *(distance(costs.min(2)).mean(1), distance(flat[np.arange(patches), expected])),
            *(distance(here).mean(0), distance(here.min(0)), unshown.mean(0), unshown.min(0)),
            *(distance(theirs.var(0).sum(1)), distance(squares), np.full(patches, place)),
        ]
        return {
            "spotted": self.arrays["spotted"][views[0] : views[0] + 1],
            "to_most_like": distance(flat.min(1)),
            "to_same_spot": distance(np.vstack([np.square(spots - own).sum(2), here]).min(0)),
            "layout_fit": -layouts.min(1) / (2 * LAYOUT_REACH + 1) ** 2,
            "others": np.column_stack(others),
            "difference": own - every[most_like],
            "most_like": summaries.reshape(-1, PLAIN + 1)[most_like],
            "expected": summaries.reshape(-1, PLAIN + 1)[expected],
            "at_this_spot": summaries,
        }

    def whole_picture(self, match: dict[str, Array], gaps: Array) -> Array:
        shift = match["difference"].mean(0) @ self.arrays["shift_whitening"]
        values = [np.log(np.square(shift).mean() + 0.1), match["layout_fit"].mean()]
        values += [quantile(match["to_most_like"], share) for share in (0.25, 0.5, 0.9)]
        values += [quantile(match["to_same_spot"], share) for share in (0.08, 0.5)]
        return np.concatenate([3 * gaps.mean(0), values])

    def log_odds(self, frame: NDArray[np.uint8], motion_logits: Array, cues: Array) -> Array:
        """Of a fault in each patch. `cues` are the scaled fault, unfamiliarity, jump and judder."""
        planes = colour_planes(frame)
        maps = self.network.run(["features", "verdicts", "hidden"], {"planes": planes[None]})
        features, verdicts, hidden = (one[0].reshape(len(one[0]), -1).T for one in maps)
        features = features / np.sqrt(np.square(features).sum(1, keepdims=True) + 1e-12)
        key = (127 * pooled(features.reshape(*self.grid, -1), KEY_PARTS, np.mean)).round().ravel()
        plain, whitening = self.plain_measures(planes.transpose(1, 2, 0)), self.arrays["whitening"]
        raw = np.hstack([hidden, 3 * plain])
        match = self.match(key, in_bytes(raw @ whitening[:-1] + whitening[-1]).astype(np.float64))

        own, here = in_bytes(SUMMARY_LEVELS * plain) / SUMMARY_LEVELS, match["at_this_spot"].mean(0)
        partners = match["most_like"], match["expected"], here
        gaps = [2 * (own - partner[:, :PLAIN]) for partner in partners]
        levels = np.rint(255 / (1 + np.exp(-motion_logits.astype(np.float64))))
        heat = (pooled(levels, self.grid, np.max).ravel() + 0.5) / 256
        kinds = np.exp(verdicts[:, 1:] - verdicts[:, 1:].max(1, keepdims=True))
        energy = in_squares(np.square(self.arrays["fixed_detail"]).mean(2), 4).mean(1)
        new_colours = np.sqrt(self.new_colours(frame))
        columns = [
            (np.log(heat / (1 - heat)) + 5) / 1.5,
            np.tile(3 * np.arcsinh(cues), (len(own), 1)),
            verdicts[:, 0] / 4,
            2 * kinds / kinds.sum(1, keepdims=True) / np.sqrt(1 + np.exp(-verdicts[:, :1])),
            *(partner[:, PLAIN] for partner in partners),
            *(4 * features, own, *gaps, 2 * match["at_this_spot"][..., :PLAIN].std(0)),
            *(match[name] for name in ("others", "to_most_like", "to_same_spot", "layout_fit")),
            *(2 * new_colours, self.arrays["usual"]),
            np.log(energy + 0.016) / 2,
            np.tile(self.whole_picture(match, gaps[0]), (len(own), 1)),
        ]
        centres, gains = self.arrays["input_scales"]
        inputs = ((np.column_stack(columns) - centres) * gains).clip(-LARGEST_INPUT, LARGEST_INPUT)
        feed = inputs.T.reshape(1, -1, *self.grid).astype(np.float32)
        of_faults, of_place = self.heads.run(["log_odds", "place"], {"comparison": feed})
        odds: Array = of_faults[0, 0] + LOG_ODDS_OF_NEW_COLOURS * new_colours.reshape(self.grid)
        if match["spotted"].any():
            spots = self.spotter.run(["log_odds"], {"planes": planes[None]})[0][0, 0]
            odds += np.maximum(spots - SPOTTER_PRIOR_LOG_ODDS, 0) / (1 + np.exp(of_place[0, 0]))
        return odds
