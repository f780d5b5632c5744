"""The server's own gray and resize, to the bit, so that small frames score as full ones do."""

import numpy as np
from numpy.typing import NDArray

VERSION = 1


def _sum_rows(values: NDArray[np.int64], count: int) -> NDArray[np.int64]:
    """Each of `count` equal bands, with a row that straddles two shared between them."""
    whole, part = np.divmod(np.arange(count + 1) * len(values), count)
    padded = np.concatenate([values, np.zeros_like(values[:1])])
    above = np.cumsum(padded, axis=0) - padded
    ends: NDArray[np.int64] = count * above[whole] + part[:, None, None] * padded[whole]
    return ends[1:] - ends[:-1]


def shrink(frame: NDArray[np.uint8], width: int, height: int, channels: int) -> NDArray[np.uint8]:
    """From [rows, columns, gray, RGB or RGBA] to [height, width, channels]."""
    values = frame[..., :3].astype(np.int64)
    if channels == 1 and values.shape[2] == 3:
        values = (values @ np.array([[77], [150], [29]]) + 128) >> 8
    area = frame.shape[0] * frame.shape[1]
    sums = _sum_rows(_sum_rows(values, height).swapaxes(0, 1), width).swapaxes(0, 1)
    return np.broadcast_to((sums + area // 2) // area, (height, width, channels)).astype(np.uint8)
