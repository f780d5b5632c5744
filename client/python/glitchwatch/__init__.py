"""Sends a game's frames to a glitchwatch server, and gets back the bugs that it finds.

with glitchwatch.Stream("127.0.0.1:50051", name="level 3") as stream:
    for rgb in frames:
        stream.submit(rgb)
for event in stream.events:
    print(event.look, event.first_frame)
"""

from .recording import scan_recording
from .results import Event, Score
from .stream import ServerError, Stream

__all__ = ["Event", "Score", "ServerError", "Stream", "scan_recording"]
