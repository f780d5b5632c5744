"""Which recordings make up a game's data set. What is there already is not recorded again."""

import math
import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from benchmark import clips
from benchmark.clips import Clip, UnusableClipError
from benchmark.files import write_text
from benchmark.game import LASTING, MENU, RATE, Family, Scene
from benchmark.labels import Label, write_labels, write_masks
from benchmark.log import Log, copy_recording
from benchmark.nuisances import add_nuisances
from benchmark.stage import Stage
from benchmark.video import video

# Each use has its own run of scene seeds, so that no play is in two sets.
TRAIN, NORMAL, TWINS, LONG_TWINS, NEW_LEVEL, HOUR = 0, 2400, 4800, 6000, 7200, 9600
FAULTS, FAULT_SCENES, FAULT_SECONDS = 3600, 6, 50
SEEDS_PER_SET = 12000
SCENES_PER_RECORDING = 4
MENU_SECONDS = 4
LONG_SECONDS = 60
LOOSE_TAKES = 1, 2


@dataclass(frozen=True)
class Sizes:
    train_minutes: float
    normal_minutes: float
    new_level_minutes: float
    further_minutes: float
    clips: int  # Of each kind.
    clip_seconds: int
    twins: int  # The clean plays that the kinds share.
    spare_twins: int  # More, for a kind that the shared ones do not show.


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def name_of(scene: Scene) -> str:
    return f"{scene.level}_{scene.seed}.mp4"


@dataclass
class DataSet:
    stage: Stage
    out: Path
    seed: int
    sizes: Sizes
    twins: dict[Scene, Clip | None] = field(default_factory=dict)
    short_kinds: list[str] = field(default_factory=list)

    def record(self, part: str) -> None:
        game, sizes = self.stage.game, self.sizes
        match part:
            case "train":
                self.record_play("train", TRAIN, sizes.train_minutes)
            case "normal":
                self.record_play("test/normal", NORMAL, sizes.normal_minutes)
            case "new_level":
                self.record_play("new_level/normal", NEW_LEVEL, sizes.new_level_minutes)
            case "hour":
                self.record_play("hour/normal", HOUR, sizes.further_minutes)
            case "lasting":
                self.record_kinds("test", [LASTING + name for name in game.lasting], sizes.clips)
            case "passing":
                self.record_kinds("test", [*clips.SCANOUT_KINDS, *game.passing], sizes.clips)
            case "one_frame":
                self.record_kinds("one_frame", ["black_screen", "texture_missing"], sizes.clips)
            case "intended":
                self.record_kinds("intended", list(game.intended), 1)
            case "long":
                self.record_long()
            case "faults":
                self.record_faults()
            case "loose":
                self.record_loose()
            case "nuisances":
                for folder in sorted(self.out.glob("test/*/")):
                    most = None if folder.name == "normal" else 1
                    for clip in sorted(folder.glob("*.mp4"))[:most]:
                        add_nuisances(game, clip, self.out / "nuisances")
                    say(f"{self.out}/nuisances/*/{folder.name}")

    def record_play(self, folder: str, use: int, minutes: float) -> None:
        """Each recording goes from the title screen through a few levels."""
        game = self.stage.game
        levels = game.new_levels if use == NEW_LEVEL else game.levels
        first = self.seed * SEEDS_PER_SET + use
        # Recordings are all alike, so that asking for more minutes only adds some.
        recordings = minutes * 60 / (SCENES_PER_RECORDING * game.scene_seconds)
        frames = round(min(1, recordings) * game.scene_seconds * RATE)
        count = min(SCENES_PER_RECORDING, max(len(levels), round(minutes * 6)))
        frames = frames * SCENES_PER_RECORDING // count  # Each launch has its cost.
        for number in range(math.ceil(recordings)):
            start = first + number * SCENES_PER_RECORDING
            path = self.out / folder / f"play_{start}.mp4"
            if path.exists():
                continue
            menu = Scene(MENU, start, min(MENU_SECONDS * RATE, frames // 4), False)
            seeds = range(start, start + count)
            scenes = [Scene(levels[seed % len(levels)], seed, frames, False) for seed in seeds]
            self.write_play(path, [menu, *scenes] if game.has_menu else scenes)

    def record_faults(self) -> None:
        for scene in self.scenes(FAULTS, FAULT_SECONDS, FAULT_SCENES):
            folder = (self.out / "faults" / Path(name_of(scene)).stem).absolute()
            if not (folder / "test").exists():
                self.stage.mutate(replace(scene, clip=False), folder)

    def write_play(self, path: Path, scenes: Sequence[Scene]) -> None:
        with video(path, self.stage.game) as write:
            log = Log()
            for scene in scenes:
                while scene.frames:  # A player who wins the level begins it again.
                    played = self.stage.play(scene, write)
                    log += played.log
                    scene = replace(scene, frames=scene.frames - played.frames)
            log.write_beside(path)
        say(str(path))

    def write_clip(self, path: Path, clip: Clip) -> None:
        clip.log.write_beside(path)
        with video(path, self.stage.game) as write:
            for picture in clip.pictures:
                write(picture)
        say(str(path))

    def scenes(self, use: int, seconds: int, count: int) -> list[Scene]:
        levels, first = self.stage.game.levels, self.seed * SEEDS_PER_SET + use
        # The seeds lie apart, so that the scenes start all over the levels.
        return [Scene(levels[n % len(levels)], first + 7 * n, seconds * RATE) for n in range(count)]

    def short_scenes(self) -> list[Scene]:
        sizes = self.sizes
        return self.scenes(TWINS, sizes.clip_seconds, sizes.twins + sizes.spare_twins)

    def long_scenes(self) -> list[Scene]:
        return self.scenes(LONG_TWINS, LONG_SECONDS, 1 + self.sizes.spare_twins)

    def twin(self, scene: Scene) -> Clip:
        if scene not in self.twins:
            self.twins[scene] = None
            self.twins[scene] = played = clips.play(self.stage, scene)
            if not (path := self.out / "twins" / name_of(scene)).exists():
                self.write_clip(path, played)
        if twin := self.twins[scene]:
            return twin
        raise UnusableClipError("its scene has no clean twin")

    def record_kinds(self, part: str, kinds: Sequence[str], count: int) -> None:
        shared, scenes = self.sizes.twins, self.short_scenes()
        for kind in kinds:
            order = random.Random(f"{self.seed} {part} {kind}").sample(scenes[:shared], shared)
            if not self.record_kind(part, kind, [*order, *scenes[shared:]], count):
                self.short_kinds.append(f"{part}/{kind}")

    def record_long(self) -> None:
        """One broken build of each family, all in the first scene that lasts for a minute."""
        lasting, rng = self.stage.game.lasting, random.Random(self.seed)
        for family in Family:
            kinds = [LASTING + name for name, one in lasting.items() if one.family == family]
            rng.shuffle(kinds)
            for kind in kinds:
                if self.record_kind("long", kind, self.long_scenes(), 1, tries=1):
                    break

    def record_kind(
        self, part: str, kind: str, scenes: Sequence[Scene], count: int, tries: float = math.inf
    ) -> bool:
        """Whether it has `count` clips in the end. A scene that has no twin is no try."""
        folder = self.out / part / kind
        for scene in scenes:
            if len(list(folder.glob("*.mp4"))) >= count or tries == 0:
                break
            path = folder / name_of(scene)
            self.unless_left_out(path, partial(self.record_clip, part, kind, scene))
            tries -= (self.out / "twins" / path.name).exists()
        return len(list(folder.glob("*.mp4"))) >= count

    def record_loose(self) -> None:
        for scene in *self.short_scenes(), *self.long_scenes():
            if (self.out / "twins" / name_of(scene)).exists():
                for take in LOOSE_TAKES:
                    path = self.out / "loose" / str(take) / name_of(scene)
                    self.unless_left_out(path, partial(self.record_take, replace(scene, take=take)))

    def record_take(self, scene: Scene, path: Path) -> None:
        self.write_clip(path, clips.play(self.stage, scene))

    def unless_left_out(self, path: Path, record: Callable[[Path], None]) -> None:
        """A clip that would not do is noted, so that a run that goes on does not try it again."""
        note = self.out / "left_out" / path.relative_to(self.out).with_suffix(".txt")
        if path.exists() or note.exists():
            return
        try:
            record(path)
        except UnusableClipError as error:
            write_text(note, f"{error}\n")
            say(f"{path}: left out, because {error}")

    def record_clip(self, part: str, kind: str, scene: Scene, path: Path) -> None:
        clip, labels = self.broken(part, kind, self.twin(scene))
        inside = path.relative_to(self.out)
        copy_recording(self.out / "twins" / path.name, self.out / "baseline" / inside)
        write_masks(self.out / "masks" / inside.with_suffix(".npy"), labels)
        write_labels(path.with_suffix(".csv"), labels)
        self.write_clip(path, clip)

    def broken(self, part: str, kind: str, twin: Clip) -> tuple[Clip, list[Label]]:
        game = self.stage.game
        if part == "intended" or kind.startswith(LASTING):
            changes = game.intended if part == "intended" else game.lasting
            return clips.lasting(self.stage, twin, changes[kind.removeprefix(LASTING)])
        rng = random.Random(f"{twin.scene.seed} {part} {kind}")
        lengths, period = ((1, 1), 45) if part == "one_frame" else ((10, 30), 90)
        plan = clips.pick_stretches(kind, rng, twin.scene.frames, lengths, period)
        return clips.passing(self.stage, twin, plan)
