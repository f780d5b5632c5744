"""Writes frames as H.264."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmark.files import part_of
from benchmark.game import RATE, Game, RecordingError
from benchmark.stage import Picture


@contextmanager
def video(path: Path, game: Game) -> Iterator[Callable[[Picture], object]]:
    """Yields what writes a frame. The file appears only when it is whole."""
    part = part_of(path)
    source = "-f rawvideo -pix_fmt rgb24 -r {} -s {}x{} -i -".format(RATE, *game.size)
    output = "-threads 1 -filter_threads 1 -c:v libx264 -pix_fmt yuv420p -f mp4"
    command = f"ffmpeg -v error -y {source} {output}".split()
    encoder = subprocess.Popen([*command, *game.encoding, f"file:{part}"], stdin=subprocess.PIPE)
    pipe = encoder.stdin
    assert pipe is not None
    try:
        with suppress(BrokenPipeError):
            yield lambda picture: pipe.write(picture.data)
            pipe.close()
        if encoder.wait() != 0:
            raise RecordingError(f"{path}: ffmpeg could not write it")
        part.replace(path)
    finally:
        encoder.kill()
        encoder.wait()
        with suppress(BrokenPipeError):
            pipe.close()
        part.unlink(missing_ok=True)
