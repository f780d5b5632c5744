"""Says what to install, before anything fails for want of it."""

import subprocess
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from benchmark.game import SANDBOX, RecordingError

FOR_EVERY_GAME = {
    "bubblewrap": "/usr/bin/bwrap",
    "ffmpeg": "/usr/bin/ffmpeg",
    "fonts-dejavu-core": "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "gcc": "/usr/bin/cc",
    "libgl-dev": "/usr/include/GL/gl.h",
    "libgl1-mesa-dri": "/usr/share/doc/libgl1-mesa-dri",
    "xvfb": "/usr/bin/Xvfb",
}
MODULES = {"python3-fonttools": "fontTools", "python3-numpy": "numpy", "python3-pil": "PIL"}


def ask_for(packages: list[str]) -> None:
    if packages:
        raise RecordingError(
            "some packages are not installed. On Debian 12:\n"
            f"    sudo apt-get install --no-install-recommends {' '.join(packages)}"
        )


def absent(packages: Mapping[str, str]) -> list[str]:
    return [name for name, path in packages.items() if not Path(path).exists()]


def check_modules() -> None:
    """A game's own file cannot be read without these."""
    if modules := [name for name, module in MODULES.items() if not find_spec(module)]:
        ask_for([*absent(FOR_EVERY_GAME), *modules])


def check_packages(packages: Mapping[str, str]) -> None:
    ask_for(absent({**packages, **FOR_EVERY_GAME}))
    trial = subprocess.run([*SANDBOX, "/bin/true"], capture_output=True, text=True)
    if trial.returncode != 0:
        raise RecordingError(
            f"games are played with no network, in namespaces, which failed: {trial.stderr.strip()}"
        )
