"""Keeps small frames, masks and features of the benchmark's footage, for trying ideas in minutes.

Run again, it adds only what is new. docs/benchmark.md has the layout.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmark.files import write_text
from benchmark.game import RATE, RecordingError
from benchmark.labels import read_labels, write_array
from benchmark.stage import Picture

Describe = Callable[[Picture], NDArray[np.float32]]
SETS = ["train", "test", "twins", "loose", "long", "intended", "new_level", "one_frame", "hour"]
WIDTH, HEIGHT, PATCH = 224, 168, 14
EVERY = 3  # Frames.
AXES, PICTURES_FOR_AXES = 96, 48  # The pictures are for each game.


class Source(NamedTuple):
    game: Path
    name: Path  # Of a recording, inside the game's folder.
    kept_apart: bool


def small_frames(video: Path) -> Picture:
    filters = f"select='not(mod(n,{EVERY}))',scale={WIDTH}:{HEIGHT}:flags=area"
    options = "-fps_mode passthrough -pix_fmt rgb24 -f rawvideo -".split()
    command = [*"ffmpeg -nostdin -v error -i".split(), f"file:{video}", "-vf", filters, *options]
    done = subprocess.run(command, stdout=subprocess.PIPE)
    if done.returncode != 0 or not done.stdout:
        raise RecordingError(f"{video}: ffmpeg could not read it")
    return np.frombuffer(done.stdout, np.uint8).reshape(-1, HEIGHT, WIDTH, 3)


def small_masks(source: Source, frames: int) -> Picture:
    """For each patch. A recording with no labels is clean."""
    shape = frames, HEIGHT // PATCH, WIDTH // PATCH
    if not (source.game / source.name.with_suffix(".csv")).exists():
        return np.zeros(shape, np.uint8)
    masks: Picture = np.load(source.game / "masks" / source.name.with_suffix(".npy"))[::EVERY]
    means: Picture = masks.reshape(frames, shape[1], 2, shape[2], 2).mean((2, 4)).astype(np.uint8)
    return means


def find_axes(sources: Sequence[Source], describe: Describe) -> NDArray[np.float32]:
    """[layers, 1 + AXES, 384]: each layer's mean, and then its principal axes."""
    allowed = {s.game: s for s in sources if s.name.parts[0] == "train" and not s.kept_apart}
    if not allowed:
        raise RecordingError("the features need train/ of a game that is not kept apart")
    every = (small_frames(one.game / one.name) for one in allowed.values())
    pictures = np.concatenate([one[:: -(-len(one) // PICTURES_FOR_AXES)] for one in every])
    layers = []
    for patches in np.moveaxis(describe(pictures), 1, 0):
        rows = patches.reshape(-1, patches.shape[-1])
        axes = np.linalg.eigh(np.cov(rows.T))[1].T[::-1][:AXES]
        layers.append(np.vstack([rows.mean(0), axes]))
    return np.array(layers, np.float32)


def features_of(frames: Picture, describe: Describe, axes: NDArray[np.float32]) -> NDArray[Any]:
    parts = (describe(frames[first : first + 64]) for first in range(0, len(frames), 64))
    means, onto = axes[:, :1], axes[:, 1:].swapaxes(1, 2)
    return np.concatenate([((part - means) @ onto).astype(np.float16) for part in parts])


def entry(source: Source) -> dict[str, object]:
    path, folder = source.game / source.name, source.name.parts[0]
    labels = read_labels(path.with_suffix(".csv")) if path.with_suffix(".csv").exists() else []
    return {
        "folder": str(source.game.name / source.name.with_suffix("")),
        "game": source.game.name,
        "kept_apart": source.kept_apart,
        "set": folder,
        "kind": source.name.parent.name if labels else "normal",
        "scene": source.name.stem,
        "bug": [one.box is not None for one in labels[::EVERY]],
    }


def find_sources(data: Path, sets: Sequence[str]) -> list[Source]:
    sources = []
    for facts in sorted(data.glob("*/recorded.json")):
        game, kept_apart = facts.parent, json.loads(facts.read_text()).get("kept_apart")
        if kept_apart is None:
            raise RecordingError(f"{game} is an older data set, with no masks: record it again")
        videos = (one for name in sets for one in sorted((game / name).rglob("*.mp4")))
        sources += [Source(game, one.relative_to(game), kept_apart) for one in videos]
    if not sources:
        raise RecordingError(f"{data} has no folder that eval/benchmark/record wrote")
    return sources


def fill(data: Path, out: Path, sets: Sequence[str], describe: Describe | None) -> None:
    sources, axes = find_sources(data, sets), out / "axes.npy"
    if describe and not axes.exists():
        write_array(axes, find_axes(find_sources(data, ["train"]), describe))
    for source in sources:
        folder = out / source.game.name / source.name.with_suffix("")
        if not (folder / "frames.npy").exists():
            frames = small_frames(source.game / source.name)
            write_array(folder / "masks.npy", small_masks(source, len(frames)))
            write_array(folder / "frames.npy", frames)
        if describe and not (folder / "features.npy").exists():
            frames = np.load(folder / "frames.npy")
            write_array(folder / "features.npy", features_of(frames, describe, np.load(axes)))
            print(folder, file=sys.stderr, flush=True)
    everything = (entry(one) for one in find_sources(data, SETS))
    kept = [one for one in everything if (out / str(one["folder"]) / "frames.npy").exists()]
    index = {"version": 1, "frames_a_second": RATE / EVERY, "recordings": kept}
    write_text(out / "index.json", json.dumps(index) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="cache", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="a folder for each game")
    parser.add_argument("out", type=Path, metavar="OUT_DIR")
    parser.add_argument("--sets", default=",".join(SETS[:-1]), help="by default, %(default)s")
    parser.add_argument("--no-features", action="store_true", help="only frames and masks")
    parser.add_argument("--backbone", type=Path, metavar="FOLDER", help="in place of a download")
    arguments = parser.parse_args()
    if not set(sets := arguments.sets.split(",")) <= set(SETS):
        parser.error(f"the sets are {','.join(SETS)}")
    try:
        find_sources(arguments.data, sets)
        describe = None
        if not arguments.no_features:
            from benchmark.backbone import Backbone  # PyTorch takes seconds to load.

            describe = Backbone(arguments.backbone)
        fill(arguments.data, arguments.out, sets, describe)
    except (RecordingError, OSError) as error:
        print(f"cache: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
