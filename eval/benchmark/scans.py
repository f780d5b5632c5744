"""Has a release train on a game's data set and scan it, and keeps what it found."""

import hashlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from benchmark.files import write_text
from benchmark.log import copy_recording

Json = dict[str, Any]
Files = Mapping[Path, Path]  # Recordings, by the names that they are to have: KIND/NAME.mp4.
CLEAN = "normal"
STATUSES = 0, 1  # Of a scan that was made.


class Findings(NamedTuple):
    scan: Json  # The release's own events.json.
    figures: Json  # From today's `eval`, which holds those events against the labels.


def run(*command: str | Path, statuses: Iterable[int] = (0,)) -> None:
    print(*command, file=sys.stderr, flush=True)
    status = subprocess.run(command, stdout=subprocess.DEVNULL).returncode
    if status not in statuses:
        raise subprocess.CalledProcessError(status, f"{command[0]} {command[1]}")


def stamp(files: Iterable[Path]) -> str:
    """Changes when any of them does."""
    facts = [(str(one.resolve()), one.stat().st_size, one.stat().st_mtime_ns) for one in files]
    return hashlib.sha256(repr(sorted(facts)).encode()).hexdigest()[:12]


def recordings(folder: Path) -> dict[Path, Path]:
    return {one.relative_to(folder): one for one in sorted(folder.glob("*/*.mp4"))}


def gather(files: Files, folder: Path) -> Path:
    """As copies, for a scan takes links to one file as one."""
    for name, file in files.items():
        copy_recording(file, folder / name)
    return folder


@dataclass(frozen=True)
class Trial:
    program: Path  # It counts what was caught.
    release: Path  # It is what is measured.
    options: Sequence[str]  # For the release's `train` and `scan`.
    data: Path
    work: Path

    def train(self, minutes: float) -> Path:
        source = stamp([self.release, *self.data.glob("train/*.mp4")])
        model = self.work / f"model_{minutes:g}_minutes_{source}.gwm"
        if not model.exists():
            self.work.mkdir(parents=True, exist_ok=True)
            options = ["--minutes", str(minutes), *self.options]
            run(self.release, "train", self.data / "train", "-o", model, *options)
        return model

    def by_model(self, folder: Path, model: Path) -> Findings | None:
        return self.scan(recordings(folder), model)

    def by_loose_run(self, folder: Path) -> Findings | None:
        """Each clip's approved run is take 1 of its scene, which is always a tick out."""
        return self.against_take_1(recordings(folder))

    def clean_by_loose_run(self) -> Findings | None:
        runs = [*sorted(self.data.glob("twins/*.mp4")), *sorted(self.data.glob("loose/2/*.mp4"))]
        return self.against_take_1({Path(CLEAN, f"{x.parent.name}_{x.name}"): x for x in runs})

    def against_take_1(self, tonight: Files) -> Findings | None:
        approved = {name: self.data / "loose/1" / one.name for name, one in tonight.items()}
        approved = {name: one for name, one in approved.items() if one.exists()}
        return self.scan({name: tonight[name] for name in approved}, approved)

    def scan(self, files: Files, judge: Path | Files) -> Findings | None:
        """`judge` is a model, or the approved runs."""
        if not files:
            return None
        sources = [judge] if isinstance(judge, Path) else judge.values()
        kept = self.work / f"{stamp([self.release, *sources, *files.values()])}.json"
        if not kept.exists():
            write_text(kept, json.dumps(self.scan_anew(files, judge)))
        return Findings(*json.loads(kept.read_text()))

    def scan_anew(self, files: Files, judge: Path | Files) -> Findings:
        with tempfile.TemporaryDirectory() as name:
            inputs, out = gather(files, Path(name, "inputs")), Path(name, "out")
            flag, by = "-m", judge
            if not isinstance(by, Path):
                flag, by = "--baseline", gather(by, Path(name, "approved"))
            run(self.release, "scan", inputs, flag, by, "-o", out, *self.options, statuses=STATUSES)
            figures = {}
            if any(one.parent.name != CLEAN for one in files):
                run(self.program, "eval", inputs, "--findings", out, "--json", out / "eval.json")
                figures = json.loads((out / "eval.json").read_text())
            return Findings(json.loads((out / "events.json").read_text()), figures)
