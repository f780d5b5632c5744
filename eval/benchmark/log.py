"""The two logs that `watch` keeps beside a recording."""

import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmark.files import write_text

PRINTED, SEEN = ".log", ".log.json"


@dataclass(frozen=True)
class Log:
    printed: str = ""
    seen: dict[str, Any] = field(default_factory=dict)  # Its errors, textures and shaders.

    @staticmethod
    def beside(recording: Path) -> "Log":
        printed, seen = recording.with_suffix(PRINTED), recording.with_suffix(SEEN)
        return Log(
            printed.read_text(errors="replace") if printed.exists() else "",
            json.loads(seen.read_text()) if seen.exists() else {},
        )

    def __add__(self, later: "Log") -> "Log":
        """Of two launches in one recording. An error keeps the moment that it had in its own."""
        lists = "sources", "errors", "assets"
        joined = {key: self.seen.get(key, []) + later.seen[key] for key in lists if later.seen}
        return Log(self.printed + later.printed, self.seen | later.seen | joined)

    def write_beside(self, recording: Path) -> None:
        write_text(recording.with_suffix(PRINTED), self.printed)
        if self.seen:
            write_text(recording.with_suffix(SEEN), json.dumps(self.seen))


def copy_recording(recording: Path, to: Path) -> None:
    """With its labels and its logs."""
    to.parent.mkdir(parents=True, exist_ok=True)
    for suffix in ".mp4", ".csv", PRINTED, SEEN:
        if recording.with_suffix(suffix).exists():
            shutil.copyfile(recording.with_suffix(suffix), to.with_suffix(suffix))
