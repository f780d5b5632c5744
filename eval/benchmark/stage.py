"""Plays a scene under `watch`, with no screen, sound or network, and hands over its frames."""

import fcntl
import json
import os
import random
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import dropwhile, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmark.game import CURTAIN, RATE, ROOT, SANDBOX, Change, Game, Launch, RecordingError, Scene
from benchmark.log import Log

Picture = NDArray[np.uint8]  # [height, width, red green blue]
SYSTEM = {"PATH": "/usr/bin"}  # Shims and games must find Debian's libraries and programs.
PATIENCE_SECONDS = 120  # For one frame, which may wait for a level to load on a busy machine.
UNUSED_INSPECTORS = "frozen", "blank", "flashing", "hitch", "low_frame_rate", "text"


class Stretch(NamedTuple):
    kind: str
    first: int
    last: int
    salt: int


class Play(NamedTuple):
    frames: int  # Fewer than the scene's if the player finished the game.
    log: Log
    states: bytes  # From the shims: the same for the same play, whatever was drawn.


def read_pictures(pipe: BinaryIO) -> Iterator[Picture]:
    while pipe.readline() == b"P6\n":
        width, height = map(int, pipe.readline().split())
        pipe.readline()
        if len(data := pipe.read(width * height * 3)) == width * height * 3:
            yield np.frombuffer(data, np.uint8).reshape(height, width, 3)


def after_curtain(pictures: Iterator[Picture]) -> Iterator[Picture]:
    def is_curtain(picture: Picture) -> bool:
        return bool((picture[::16, ::16] == CURTAIN).all(2).mean() > 0.5)

    return dropwhile(is_curtain, dropwhile(lambda one: not is_curtain(one), pictures))


def one_step_of_each(pictures: Iterator[Picture], steps: int, scene: Scene) -> Iterator[Picture]:
    """Take 0 has each frame's first step, take 1 its last, and others now one and now the other."""
    rng, late = random.Random(f"{scene.seed} {scene.take}"), scene.take == 1
    while len(drawn := list(islice(pictures, steps))) == steps:
        late ^= scene.take > 1 and rng.random() < 0.2
        yield drawn[-1 if late else 0]


def sandbox_for(launch: Launch) -> list[str | Path]:
    command: list[str | Path] = [*SANDBOX]
    for installed, other in launch.replaced.items():
        command += ["--ro-bind", other, installed]
    return command


@dataclass(frozen=True)
class Stage:
    game: Game
    program: Path
    folder: Path  # For what plays share: the shim, and Mesa's compiled shaders.

    def play(
        self,
        scene: Scene,
        show: Callable[[Picture], object],
        change: Change | None = None,
        plan: Sequence[Stretch] = (),
    ) -> Play:
        with tempfile.TemporaryDirectory() as name:
            work = Path(name)
            (work / "home").mkdir()
            launch = self.game.launch(scene, work / "home")
            if change:
                change.make(launch, random.Random(f"fault {scene.seed}"))
            count = 0
            with self.running(scene, launch, plan, work) as pictures:
                pictures = after_curtain(pictures) if launch.curtain else pictures
                pictures = one_step_of_each(pictures, launch.steps, scene)
                for picture in islice(pictures, launch.lead, launch.lead + scene.frames):
                    if picture.shape[1::-1] != self.game.size:
                        raise RecordingError(f"the game's window is {picture.shape[1::-1]}")
                    show(picture)
                    count += 1
            log = Log.beside(work / "out/recordings/0001-scene.mp4")
            if count < scene.frames and (count == 0 or has_failed(work / "out")):
                raise RecordingError(
                    f"the game ended at frame {count} of {scene.level}, seed {scene.seed}:\n"
                    + (log.printed + (work / "errors").read_text(errors="replace"))[-900:]
                )
            states = (work / "states").read_bytes() if self.game.shims else b""
            return Play(count, log, states[: 8 * (count - 1)])

    def mutate(self, scene: Scene, out: Path) -> None:
        """Has `glitchwatch mutate` break a scene. A game that it cannot break gets no `out`."""
        with tempfile.TemporaryDirectory() as name:
            home, replay = Path(name, "home"), Path(name, "replay")
            home.mkdir()
            launch = self.game.launch(scene, home)
            frames = range(-launch.lead, scene.frames)
            replay.write_text(launch.replay.text(RATE, launch.steps, scene.seed % 2**31, frames))
            command = [*sandbox_for(launch), self.program, "mutate", "--headless", "-o", out]
            command += ["--replay", replay, "--seed", str(scene.seed)]
            command += ["--seconds", str(len(frames) / RATE), "--", "env"]
            command += [f"{name}={value}" for name, value in launch.environment.items()]
            subprocess.run(
                [*command, *launch.command], env=self.environment(launch), cwd=home, check=False
            )

    def environment(self, launch: Launch) -> dict[str, str]:
        return SYSTEM | {
            "HOME": str(launch.home),
            "LP_NUM_THREADS": "0",
            "MESA_SHADER_CACHE_DIR": str(self.folder),
            "SDL_AUDIODRIVER": "dummy",
            "ALSOFT_DRIVERS": "null",
        }

    @contextmanager
    def running(
        self, scene: Scene, launch: Launch, plan: Sequence[Stretch], work: Path
    ) -> Iterator[Iterator[Picture]]:
        """Everything that it starts is in one namespace, and ends with that."""
        frames = range(-launch.lead, scene.frames + PATIENCE_SECONDS * RATE)
        (work / "replay").write_text(
            launch.replay.text(RATE, launch.steps, scene.seed % 2**31, frames)
        )
        source, sink = os.pipe()
        with suppress(PermissionError):  # A small pipe is only slower.
            fcntl.fcntl(sink, fcntl.F_SETPIPE_SZ, 1 << 20)
        command = sandbox_for(launch)
        command += [self.program, "watch", "--headless", "--capture", "hooks", "--threads", "1"]
        command += ["-c", self.folder / "quiet.ini", "-o", work / "out", "--name", "scene"]
        command += ["--replay", work / "replay", "--timeout", str(PATIENCE_SECONDS)]
        command += ["--raw-frames", f"/dev/fd/{sink}", "--", "env"]
        settings = launch.environment | self.shim_settings(scene, launch, plan, work)
        command += [*(f"{name}={value}" for name, value in settings.items()), *launch.command]
        with open(source, "rb") as pipe, (work / "errors").open("wb") as errors:
            try:
                process = subprocess.Popen(
                    command,
                    env=self.environment(launch),
                    cwd=launch.home,
                    pass_fds=[sink],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=errors,
                )
            finally:
                os.close(sink)
            try:
                yield read_pictures(pipe)
            finally:
                pipe.close()  # At its next frame, `watch` ends the game and saves the log.
                with suppress(subprocess.TimeoutExpired):
                    process.wait(PATIENCE_SECONDS)
                process.kill()
                process.wait()

    def shim_settings(
        self, scene: Scene, launch: Launch, plan: Sequence[Stretch], work: Path
    ) -> dict[str, str]:
        if not self.game.shims:
            return {}
        steps = launch.steps
        words = (f"{s.kind} {s.first * steps} {(s.last + 1) * steps - 1} {s.salt}" for s in plan)
        return {
            "LD_PRELOAD": str(self.folder / "shim.so"),
            "REC_SEED": str(scene.seed % 2**31),
            "REC_LEAD": str(launch.lead * steps),
            "REC_SEEN_EVERY": str(1 if scene.take else steps),
            "REC_PLAN": " ".join(words),
            "REC_STATES": str(work / "states"),
        }


def has_failed(results: Path) -> bool:
    """Whether a game that ended early did not end well."""
    if not (results / "events.json").exists():
        return True
    events = json.loads((results / "events.json").read_text())["events"]
    return any(event["inspector"] in ("crash", "hang") for event in events)


def compile_shim(names: Sequence[str], to: Path) -> None:
    sources = [Path(__file__).parent / "shims" / one for one in ("harness.c", *names)]
    if "mutation.c" in names:
        preload = ROOT / "capture/preload"
        sources += [
            preload / one for one in ("real.c", "mutate/choices.c", "mutate/texel_faults.c")
        ]
        sources += [one for one in preload.glob("mutate/gl/*.c") if one.name != "hooks.c"]
    # A game may export names of its own, which would take the place of any that are not hidden.
    flags = "-O2 -D_GNU_SOURCE -shared -fPIC -fvisibility=hidden -lGL -ldl -lm".split()
    command: list[str | Path] = ["/usr/bin/cc", *sources, "-I", ROOT, *flags, "-o", to]
    subprocess.run(command, check=True, env=SYSTEM)


@contextmanager
def open_stage(game: Game, program: Path) -> Iterator[Stage]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        quiet = "".join(f"[{inspector}]\nenabled = false\n" for inspector in UNUSED_INSPECTORS)
        (folder / "quiet.ini").write_text(quiet)
        if game.shims:
            compile_shim(game.shims, folder / "shim.so")
        yield Stage(game, program.resolve(), folder)
