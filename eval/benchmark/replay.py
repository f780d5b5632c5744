"""A scene's input, as the replay file that `watch` gives to a game."""

from dataclasses import dataclass, field
from enum import Enum


class Key(Enum):
    """SDL's scancode, and the character if the key has one."""

    A, C, D, I, L, S, W = ((ord(one) - ord("a") + 4, one) for one in "acdilsw")  # noqa: E741
    ESCAPE, TAB, SPACE = (41, "\x1b"), (43, "\t"), (44, " ")
    DELETE = 76, "\x7f"
    F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12 = ((code, "") for code in range(59, 70))
    RIGHT, LEFT, DOWN, UP = ((code, "") for code in range(79, 83))
    CONTROL = 224, ""


@dataclass
class Replay:
    """Frames count from the scene's first, so those of its lead are below zero."""

    date: int = 1_500_000_000
    inputs: list[tuple[int, str]] = field(default_factory=list)

    def hold(self, key: Key, first: int, frames: int = 1) -> None:
        scancode, character = key.value
        keycode = ord(character) if character else 1 << 30 | scancode
        for frame, down in (first, 1), (first + frames, 0):
            self.inputs.append((frame, f"key {scancode} {down} {keycode}"))

    def text(self, rate: int, steps: int, seed: int, frames: range) -> str:
        """For a game that draws `steps` times in each of `frames`."""
        lines = ["glitchwatch-replay 2", f"fps {rate * steps}", f"seed {seed}", f"date {self.date}"]
        for frame, line in sorted(self.inputs, key=lambda one: one[0]):
            if frame in frames:
                lines.append(f"{(frame - frames.start) * steps + 1} {line}")
        return "\n".join([*lines, f"{len(frames) * steps} end", ""])
