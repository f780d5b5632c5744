"""Plays a short scene, clean or broken, and labels the one by the other."""

import random
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchmark.game import Change, Game, RecordingError, Scene
from benchmark.labels import Label, differences, label
from benchmark.stage import Picture, Stage, Stretch

SCANOUT_KINDS = ["black_screen", "screen_tear"]  # Every game has these.
LEAST_PASSING = 0.005  # The share of the picture that makes a frame of a passing kind buggy.


class UnfitClipError(RecordingError):
    """Another scene may do."""


class UnlikePlaysError(UnfitClipError):
    pass


class Clip(NamedTuple):
    scene: Scene
    pictures: list[Picture]
    log: str
    states: bytes


def play(
    stage: Stage, scene: Scene, change: Change | None = None, plan: Sequence[Stretch] = ()
) -> Clip:
    """The pictures lie in a file with no name, for those of all twins would not fit in memory."""
    with tempfile.TemporaryFile() as file:
        played = stage.play(scene, lambda picture: file.write(picture.data), change, plan)
        if played.frames < scene.frames:
            raise UnfitClipError("the game ended before the clip's end")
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


def play_passing(stage: Stage, twin: Clip, plan: Sequence[Stretch]) -> Clip:
    """All stretches are of one kind."""
    kind, pictures = plan[0].kind, list(twin.pictures)
    if kind not in SCANOUT_KINDS and stage.game.shims:
        return play(stage, twin.scene, plan=plan)
    broken = twin if kind in SCANOUT_KINDS else play(stage, twin.scene, stage.game.lasting[kind])
    for _, first, last, salt in plan:
        for index in range(first, last + 1):
            pictures[index] = broken.pictures[index]
            if kind in SCANOUT_KINDS:
                pictures[index] = break_scanout(kind, twin.pictures, index, salt)
    return twin._replace(pictures=pictures)


def labels_of(game: Game, clip: Clip, twin: Clip, least: float, least_plain: int) -> list[Label]:
    """Raises if the plays differ in more than the fault, or it shows too little."""
    if clip.states != twin.states:
        raise UnlikePlaysError("it is not the same play as its twin")
    found = differences(clip.pictures, twin.pictures, game.slips)
    labels = [label(levels, game.size, least) for levels in found]
    if (plain := sum(one.plain for one in labels)) < least_plain:
        raise UnfitClipError(f"the change is plain to see in only {plain} frames")
    return labels


def lasting_labels(game: Game, clip: Clip, twin: Clip, change: Change) -> list[Label]:
    return labels_of(game, clip, twin, change.least, twin.scene.frames // 5)


def passing_labels(game: Game, clip: Clip, twin: Clip, plan: Sequence[Stretch]) -> list[Label]:
    broken = {index for one in plan for index in range(one.first, one.last + 1)}
    # What is put into the twin's own pictures does not slip, and a tear would pass for a slip.
    exact = replace(game, slips=game.slips and plan[0].kind not in SCANOUT_KINDS)
    labels = labels_of(exact, clip, twin, LEAST_PASSING, max(1, len(broken) // 3))
    if any(one.share > 0.001 for index, one in enumerate(labels) if index not in broken):
        raise UnlikePlaysError("it differs from its twin where nothing was broken")
    return labels
