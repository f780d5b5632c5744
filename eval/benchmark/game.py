"""What the recorder needs to know of a game."""

import importlib
import pkgutil
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from benchmark import games
from benchmark.replay import Replay

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/bin/glitchwatch"
SCENES = Path(__file__).parent / "scenes"
# OpenMP registers in /dev/shm by process id, and those of two sandboxes are the same.
SANDBOX = """/usr/bin/bwrap --dev-bind / / --unshare-net --unshare-pid --proc /proc
--die-with-parent --tmpfs /tmp/.X11-unix --tmpfs /dev/shm""".split()
RATE = 15  # Frames a second. Drawing them is most of what recording costs.
MENU = "menu"  # In place of a level: the game's title screen.
LASTING = "lasting_"  # How the name of a lasting kind begins, which is how `eval` knows it.
CURTAIN = (255, 0, 255)


class RecordingError(Exception):
    """Its text is for the user."""


@dataclass(frozen=True)
class Scene:
    """One launch of a game. The same scene always gives the same play."""

    level: str
    seed: int
    frames: int
    # A clip begins in mid-play. A scene of a long recording begins as the level does, and the
    # player opens a menu in it now and then.
    clip: bool = True
    # Take 0 is the exact one. Any other is a loose replay of it, with other particles or weather.
    take: int = 0


@dataclass
class Launch:
    command: list[str]
    home: Path  # Empty at first, and the place for settings and for files that override the game's.
    # How often the game draws for each frame. A loose take needs 2, to be a tick out. So do all
    # clips of a game whose play depends on the length of its ticks.
    steps: int
    environment: dict[str, str] = field(default_factory=dict)
    replay: Replay = field(default_factory=Replay)
    lead: int = 0  # Frames that are played unseen first.
    # For a game that loads for longer or less long: it shows CURTAIN, and frame 0 comes after that.
    curtain: bool = False
    replaced: dict[Path, Path] = field(default_factory=dict)

    def replace(self, installed: Path) -> Path:
        """Where to write what the game will find in place of one of its installed files."""
        spare = self.home / f"replaced_{len(self.replaced)}{installed.suffix}"
        return self.replaced.setdefault(installed.resolve(), spare)

    def edit(self, file: Path, old: str, new: str) -> None:
        """Changes a file in `home`, or what the game will find in an installed one."""
        text = self.replaced.get(file.resolve(), file).read_text()
        if old not in text:
            raise RecordingError(f"{file} does not hold {old!r}: it is of another version")
        edited = file if file.is_relative_to(self.home) else self.replace(file)
        edited.write_text(text.replace(old, new))


class Family(Enum):
    """What a change hits. The values are the table's words."""

    TEXTURE = "textures"
    LIGHTING = "light, fog and shaders"
    THING = "models and animations"
    HUD = "the HUD"
    TEXT = "text"


Make = Callable[[Launch, random.Random], object]


@dataclass(frozen=True)
class Change:
    """What a commit does to a build. It may change how the game looks, but not how it plays."""

    family: Family
    make: Make

    @property
    def least(self) -> float:
        """The share of the picture that must differ for a frame to show it."""
        return {Family.THING: 0.002, Family.HUD: 0.002, Family.TEXT: 0.0005}.get(self.family, 0.005)


def edit(file: Path | str, old: str, *choices: str) -> Make:
    """Puts one of `choices` in place of `old`. A relative path is in the launch's home."""
    return lambda run, rng: run.edit(run.home / file, old, rng.choice(choices))


def any_of(*ways: Make) -> Make:
    return lambda run, rng: rng.choice(ways)(run, rng)


@dataclass(frozen=True)
class Game:
    size: tuple[int, int]
    packages: Mapping[str, str]  # Debian's name for each, and a file that shows it is installed.
    launch: Callable[[Scene, Path], Launch]
    levels: Sequence[str]  # Scenes with consecutive seeds take these in turn.
    new_levels: Sequence[str]  # Never shown to training.
    lasting: Mapping[str, Change]
    intended: Mapping[str, Change]
    # Faults that come and go, as the shims know them. In a game with no shims they are lasting
    # kinds, of whose plays some stretches are cut into the clean one.
    passing: Sequence[str]
    shims: Sequence[str] = ()  # Files of shims/, besides harness.c.
    has_menu: bool = True
    slips: bool = False  # Its threads race, so that even take 0 is a frame out now and then.
    kept_apart: bool = False  # No setting is chosen on it, and no shipped weights learn from it.
    scene_seconds: int = 60
    encoding: Sequence[str] = ("-preset", "veryfast", "-crf", "23")


def game_names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(games.__path__))


def load_game(name: str) -> Game:
    game: Game = importlib.import_module(f"{games.__name__}.{name}").GAME
    return game
