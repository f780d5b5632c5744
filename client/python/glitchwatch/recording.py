"""Sends a video file. Needs `pip install glitchwatch[video]`."""

import os
from typing import Any

import numpy as np

from .results import Event
from .stream import Stream


def scan_recording(
    path: str | os.PathLike[str], server: str = "127.0.0.1:50051", **options: Any
) -> list[Event]:
    """The options are Stream's. Unlike `glitchwatch scan`, it takes the picture as stored."""
    import av

    options.setdefault("name", os.fspath(path))
    with open(path, "rb") as file, av.open(file, "r") as video, Stream(server, **options) as stream:
        start = None
        for frame in video.decode(video=0):
            start = frame.time if start is None else start
            pixels = np.asarray(frame.to_ndarray(format="rgb24"), np.uint8)
            stream.submit(pixels, None if frame.time is None else frame.time - start)
    return stream.events
