"""What the tests of `watch` share."""

import os
import shutil
from pathlib import Path

from conftest import FFMPEG, ffmpeg, glitchwatch, results, run

# Nothing here may depend on how busy the machine is.
CALM = "[hitch]\nenabled = no\n[low_frame_rate]\nenabled = no\n[frozen]\nenabled = no\n"
# Some of these games draw one flat colour.
CALM += "[blank]\nenabled = no\n"
RIGHT_ARROW = "key 79 {} 1073741903"
# For a shell: waits until the game is drawing.
DRAWING = "until grep -qs ^3, out/recordings/*.csv; do sleep 0.1; done"


def watch(*arguments, status, **environment):
    Path("calm.ini").write_text(CALM)
    shutil.rmtree("out", ignore_errors=True)
    told = glitchwatch(
        "watch",
        "-o",
        "out",
        "-c",
        "calm.ini",
        *arguments,
        status=status,
        env=os.environ | environment,
    )
    return (
        told
        if status == 2
        else [(event["inspector"], event["look"]) for event in results()["events"]]
    )


def recorded():
    (video,) = Path("out/recordings").glob("*.mp4")
    return video


def frame_hashes():
    return run(FFMPEG, "-v", "error", "-i", recorded(), "-f", "framemd5", "-").stdout


def replay(name, frames, *lines):
    Path(name).write_text("\n".join(["glitchwatch-replay 1", *lines, f"{frames} end"]))
    return name


def logged():
    return recorded().with_suffix(".log").read_text()


def unseen():
    return "\n".join(results()["inputs"][0]["unseen"])


def notes():
    return "\n".join(results()["inputs"][0]["notes"])


def corner_colours():
    """Of each recorded frame, as RGB, at the bottom right."""
    crop = "-vf", "crop=2:2:iw-4:ih-4", "-fps_mode", "passthrough", "-pix_fmt", "rgb24"
    pixels = ffmpeg("-i", recorded(), *crop, "-f", "rawvideo", "corner.rgb").read_bytes()
    return [tuple(pixels[at : at + 3]) for at in range(0, len(pixels), 12)]
