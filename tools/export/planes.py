"""The networks' inputs in NumPy, as shrink.cc, input_planes.cc and colour_planes.cc make them."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Levels = NDArray[np.int64]
SIDE = 8
MARGIN = 12
BLOCK = 4  # Of the colour planes and the palette.


def top_mean(values: NDArray[Any], share: float) -> float:
    return float(np.sort(values, None)[-max(1, int(share * values.size + 0.5)) :].mean())


def gray(picture: NDArray[np.uint8]) -> Levels:
    levels = picture.astype(np.int64)
    return levels if picture.ndim == 2 else (levels @ np.array([77, 150, 29]) + 128) >> 8


def shrink(frame: NDArray[np.uint8], height: int, width: int, channels: int) -> NDArray[np.uint8]:
    """From RGB. Each result is the mean of the area under it, rounded half up."""
    sums = (gray(frame) if channels == 1 else frame).astype(np.float64)  # Exact, and quick.
    for axis, after in enumerate((height, width)):
        before = frame.shape[axis]
        result, source = np.arange(after)[:, None] * before, np.arange(before) * after
        overlaps = np.minimum(result + before, source + after) - np.maximum(result, source)
        sums = np.moveaxis(np.tensordot(overlaps.clip(0), sums, (1, axis)), 0, axis)
    area = frame.shape[0] * frame.shape[1]
    means: NDArray[np.uint8] = ((sums + area // 2) // area).astype(np.uint8)
    return means


class Search:
    """Matches every block of a picture at once. Offsets are [rows, columns, (y, x)]."""

    def __init__(self, current: Levels, previous: Levels) -> None:
        self.size = np.array(current.shape)
        self.corners = SIDE * np.indices((-(-self.size // SIDE)).tolist()).transpose(1, 2, 0)
        self.wanted = self.blocks(current, self.corners)
        self.previous = previous

    def blocks(self, picture: Levels, corners: Levels) -> Levels:
        at = np.clip(corners, -MARGIN, self.size + MARGIN - SIDE - 1) + MARGIN
        return sliding_window_view(np.pad(picture, MARGIN, "edge"), (SIDE, SIDE))[
            at[..., 0], at[..., 1]
        ]

    def moved(self, quarters: Levels) -> Levels:
        part = (quarters & 3)[..., None, None]
        total = np.full_like(self.wanted, 8)
        for y, x in np.ndindex(2, 2):
            weight = (part[:, :, 0] if y else 4 - part[:, :, 0]) * (
                part[:, :, 1] if x else 4 - part[:, :, 1]
            )
            total += weight * self.blocks(self.previous, self.corners + (quarters >> 2) + (y, x))
        return total >> 4

    def best(self, tried: list[Levels], in_quarters: bool = False) -> Levels:
        """Of equally good offsets, the first."""
        blocks = (
            self.moved(at) if in_quarters else self.blocks(self.previous, self.corners + at)
            for at in tried
        )
        distances = [np.abs(block - self.wanted).sum((2, 3)) for block in blocks]
        return np.take_along_axis(np.array(tried), np.argmin(distances, 0)[None, ..., None], 0)[0]  # type: ignore[no-any-return, unused-ignore]


def halve(picture: Levels) -> Levels:
    rows, columns = picture.shape[0] // 2, picture.shape[1] // 2
    sums: Levels = picture[: 2 * rows, : 2 * columns].reshape(rows, 2, columns, 2).sum((1, 3))
    return (sums + 2) // 4


def find_offsets(current: Levels, previous: Levels, levels: int) -> Levels:
    search = Search(current, previous)
    center = np.zeros_like(search.corners)
    down, across = (3, 7) if levels == 1 else (1, 2)
    if levels > 1:
        coarser = find_offsets(halve(current), halve(previous), levels - 1)
        last = np.array(coarser.shape[:2]) - 1
        blocks: Levels = search.corners // SIDE
        places = (
            np.clip((blocks + np.array([y, x])) // 2, 0, last) for y in (-1, 1) for x in (-1, 1)
        )
        center = search.best([center, *(2 * coarser[at[..., 0], at[..., 1]] for at in places)])
    around = (
        center + np.array([y, x])
        for y in range(-down, down + 1)
        for x in range(-across, across + 1)
    )
    return search.best([center, *around])


def follow_motion(current: Levels, previous: Levels) -> Levels:
    search = Search(current, previous)
    at = 4 * find_offsets(current, previous, 3)
    for step in (0, 2), (2, 0), (0, 1), (1, 0):
        at = search.best([at, at - step, at + step], in_quarters=True)
    blocks = search.moved(at).transpose(0, 2, 1, 3)
    return blocks.reshape(len(blocks) * SIDE, -1)[: current.shape[0], : current.shape[1]]


def input_planes(frame: NDArray[np.uint8], previous: NDArray[np.uint8]) -> NDArray[np.float32]:
    """From [height, width] or [height, width, RGB] to [planes, height, width]."""

    def log(levels: Levels) -> NDArray[np.float64]:
        return np.log((levels + 8) / 60)

    now = log(gray(frame))
    local_mean = sliding_window_view(np.pad(now, 2, "edge"), (5, 5)).mean((2, 3))
    planes = [now, 6 * (now - local_mean)]
    for gain, before in (2, gray(previous)), (6, follow_motion(gray(frame), gray(previous))):
        change = now - log(before)
        planes += [gain * change, np.minimum(12 * np.abs(change), 1.5) - 0.75]
    if frame.ndim == 3:
        red, green, blue = log(frame.astype(np.int64)).transpose(2, 0, 1)
        planes += [3 * (red - green), 3 * (blue - green)]
    return np.array(planes, np.float32)


def in_blocks(picture: NDArray[Any]) -> NDArray[Any]:
    """From [height, width, ...] to [a block's pixels, rows, columns, ...]."""
    return np.array([picture[y::BLOCK, x::BLOCK] for y, x in np.ndindex(BLOCK, BLOCK)])


def colour_planes(frame: NDArray[np.uint8]) -> NDArray[np.float32]:
    """From [height, width, RGB] to [24, height / 4, width / 4]."""

    def log(levels: Levels) -> NDArray[np.float64]:
        return np.log(levels + 12) - 4.3

    light = log(gray(frame))
    pixels = in_blocks(light)
    mean = pixels.mean(0)
    red, green, blue = log((in_blocks(frame).sum(0) + 8) // 16).transpose(2, 0, 1)
    planes = [*(4 * (pixels - mean)), mean, 2 * (red - green), 2 * blue - red - green]
    down, across = (np.abs(np.diff(light, 1, axis, light.take([0], axis))) for axis in (0, 1))
    for steps in across, down, np.minimum(across, down):
        planes.append(np.log(in_blocks(steps).mean(0) + 0.01) + 3)
    y, x = np.indices(mean.shape) + 0.5
    planes += [2 * x / mean.shape[1] - 1, 2 * y / mean.shape[0] - 1]
    return np.array(planes, np.float32)
