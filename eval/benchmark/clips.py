"""Plays a short scene, clean or broken, and labels the one by the other."""

import random
import tempfile
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchmark.game import Change, RecordingError, Scene
from benchmark.labels import Label, differences, label
from benchmark.log import Log
from benchmark.stage import Picture, Stage, Stretch

SCANOUT_KINDS = ["black_screen", "screen_tear"]  # Every game has these.
LEAST_PASSING = 0.005  # The share of the picture that makes a frame of a passing kind buggy.


class UnusableClipError(RecordingError):
    """Another scene may do."""


class UnlikePlaysError(UnusableClipError):
    pass


class Clip(NamedTuple):
    scene: Scene
    pictures: list[Picture]
    log: Log
    states: bytes


def play(
    stage: Stage, scene: Scene, change: Change | None = None, plan: Sequence[Stretch] = ()
) -> Clip:
    """The pictures lie in a file with no name, for those of all twins would not fit in memory."""
    with tempfile.TemporaryFile() as file:
        played = stage.play(scene, lambda picture: file.write(picture.data), change, plan)
        if played.frames < scene.frames:
            raise UnusableClipError("the game ended before the clip's end")
        file.flush()
        pictures = np.memmap(file, np.uint8, "r", shape=(scene.frames, *stage.game.size[::-1], 3))
    return Clip(scene, list(np.asarray(pictures)), played.log, played.states)


def pick_stretches(
    kind: str, rng: random.Random, frames: int, lengths: Sequence[int], period: int
) -> list[Stretch]:
    """One stretch in every `period` frames, so far from its neighbours that `eval` joins none."""
    stretches = []
    for start in range(0, frames - period + 1, period):
        length = rng.randint(*lengths)
        first = start + rng.randint(25, period - 12 - length)
        stretches.append(Stretch(kind, first, first + length - 1, rng.getrandbits(30)))
    return stretches


def break_scanout(kind: str, pictures: Sequence[Picture], index: int, salt: int) -> Picture:
    """The bugs that arise after drawing, on the way to the screen."""
    if kind == "black_screen":
        return np.zeros_like(pictures[index])
    rng, height = random.Random(salt + index), len(pictures[index])
    row = rng.randint(height // 6, height * 5 // 6)
    return np.concatenate([pictures[index][:row], pictures[index - rng.randint(1, 2)][row:]])


def label_all(clip: Clip, twin: Clip, least: float, slips: bool) -> list[Label]:
    if clip.states != twin.states:
        raise UnlikePlaysError("it is not the same play as its twin")
    height, width, _ = twin.pictures[0].shape
    found = differences(clip.pictures, twin.pictures, slips)
    return [label(levels, (width, height), least) for levels in found]


def check_plain(labels: Sequence[Label], least_frames: int) -> None:
    if (plain := sum(one.plain for one in labels)) < max(1, least_frames):
        raise UnusableClipError(f"the change is plain to see in only {plain} frames")


def lasting(stage: Stage, twin: Clip, change: Change) -> tuple[Clip, list[Label]]:
    clip = play(stage, twin.scene, change)
    labels = label_all(clip, twin, change.least, stage.game.slips)
    check_plain(labels, len(labels) // 5)
    return clip, labels


def passing(stage: Stage, twin: Clip, plan: Sequence[Stretch]) -> tuple[Clip, list[Label]]:
    """All stretches are of one kind."""
    game, kind = stage.game, plan[0].kind
    salts = {index: one.salt for one in plan for index in range(one.first, one.last + 1)}
    if kind in SCANOUT_KINDS:
        torn = {i: break_scanout(kind, twin.pictures, i, salt) for i, salt in salts.items()}
        clip = twin._replace(pictures=[torn.get(i, one) for i, one in enumerate(twin.pictures)])
        labels = label_all(clip, twin, LEAST_PASSING, slips=False)
    elif game.shims:
        clip = play(stage, twin.scene, plan=plan)
        labels = label_all(clip, twin, LEAST_PASSING, slips=False)
        if any(one.share > 0.001 for index, one in enumerate(labels) if index not in salts):
            raise UnlikePlaysError("it differs from its twin where nothing was broken")
    else:
        build = play(stage, twin.scene, game.lasting[kind])
        found = label_all(build, twin, game.lasting[kind].least, game.slips)
        labels = [one if index in salts else Label(0) for index, one in enumerate(found)]
        plays = (build if index in salts else twin for index in range(len(labels)))
        clip = twin._replace(pictures=[one.pictures[index] for index, one in enumerate(plays)])
    check_plain(labels, len(salts) // 3)
    return clip, labels
