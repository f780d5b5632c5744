"""The server's own CPU time for a frame, with a scorer that takes no time.

    cmake --build build/cpu --target server_cost
    python3 tools/measure/server_cost.py

The load generator shares the server's cores, so the rates are those of both together.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "build/cpu/bin"
CLIP = ROOT / "examples/demo/clips/clean.mp4"


def measure(model: Path, cores: list[int], load: list[str]) -> tuple[float, dict[str, Any]]:
    """Microseconds of the server's CPU for a frame, and the load generator's figures."""
    pinned = ["taskset", "--cpu-list", ",".join(map(str, cores))]
    serve: list[str | Path] = [*pinned, PROGRAMS / "server_cost", model, CLIP]
    with (
        subprocess.Popen(serve, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server,
        tempfile.NamedTemporaryFile(suffix=".json") as report,
    ):
        asks, answers = server.stdin, server.stdout
        assert asks is not None and answers is not None

        def cpu_seconds() -> float:
            print(file=asks, flush=True)
            return float(answers.readline())

        address = answers.readline().strip()
        before = cpu_seconds()
        bench: list[str | Path] = [*pinned, PROGRAMS / "glitchwatch", "bench", "--server", address]
        bench += ["--input", CLIP, "--json", report.name, *load]
        subprocess.run(bench, check=True, capture_output=True)
        used = cpu_seconds() - before
        figures = json.loads(Path(report.name).read_text())["server"]
    return 1e6 * used / figures["scored"], figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=ROOT / "examples/demo/arena.gwm")
    parser.add_argument("--streams", default="64")
    parser.add_argument("--seconds", default="6")
    options = parser.parse_args()
    usable = sorted(os.sched_getaffinity(0))
    load = ["--streams", options.streams, "--seconds", options.seconds, "--rate", "0"]
    print("| Frames sent | Cores | Microseconds a frame | Frames a second |\n|---|---|---|---|")
    for form, flags in ("Coarse colour", ["--coarse-colour"]), ("RGB", []):
        for count in sorted({1, min(2, len(usable)), len(usable)}):
            cost, figures = measure(options.model, usable[:count], load + flags)
            print(f"| {form} | {count} | {cost:.0f} | {figures['frames_per_second']:.0f} |")


if __name__ == "__main__":
    main()
