"""The colour signals of a model of format 2, which version 1 of appearance.npz is exported from."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from planes import colour_planes, in_blocks, top_mean

Array = NDArray[np.float32]
COLOUR_FAULT_SHARE = 0.02  # Of the patches.
NOVELTY_SHARE = 0.04
NEAREST_VIEWS = 8
KEY_PARTS = 3, 4  # Down and across.
UNIT_LEVEL = 127
PALETTE_BIN = 16  # Levels.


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


class ColourSignals:
    """For the frames of one recording."""

    def __init__(self, folder: Path, arrays: dict[str, NDArray[Any]]) -> None:
        self.network = onnxruntime.InferenceSession(folder / "colour.onnx")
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

    def signals(self, frame: NDArray[np.uint8], due: bool) -> dict[str, float]:
        if due:  # The frames between repeat what the network said.
            planes = colour_planes(frame)[None]
            features, verdicts = self.network.run(["features", "verdicts"], {"planes": planes})
            self.judged = {
                "colour_fault": top_mean(verdicts[0, 0], COLOUR_FAULT_SHARE),
                "novelty": self.novelty(features[0].transpose(1, 2, 0)),
            }
        red, green, blue = in_blocks(frame).mean(0).astype(int).transpose(2, 0, 1) // PALETTE_BIN
        return self.judged | {"new_colours": math.log1p((~self.palette[red, green, blue]).sum())}
