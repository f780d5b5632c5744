"""What a server says of a stream. watch.proto explains each field."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Score:
    frame: int
    time: float
    regularity: float
    """1 is normal."""
    warming_up: bool
    ignored: bool

    @classmethod
    def _of(cls, message: Any) -> "Score":
        return cls(
            message.frame, message.time, message.regularity, message.warming_up, message.ignored
        )


@dataclass(frozen=True)
class Event:
    inspector: str
    first_frame: int
    last_frame: int
    start_time: float
    end_time: float
    min_regularity: float
    severity: float
    look: str
    category: str | None
    confidence: float | None
    worst_frame: int
    region: tuple[float, float, float, float]
    """Left, top, right and bottom, in shares of the picture."""
    context: dict[str, str]
    causes: tuple[str, ...] = ()
    """What may explain it, the likeliest first."""

    @classmethod
    def _of(cls, message: Any) -> "Event":
        named = message.HasField("category")
        box = message.region
        return cls(
            message.inspector,
            message.first_frame,
            message.last_frame,
            message.start_time,
            message.end_time,
            message.min_regularity,
            message.severity,
            message.look,
            message.category if named else None,
            message.confidence if named else None,
            message.worst_frame,
            (box.left, box.top, box.right, box.bottom),
            dict(message.context),
            tuple(message.causes),
        )
