"""The server's own CPU time for a frame, with a scorer that takes no time.

    cmake --build build/cpu --target server_cost
    python3 tools/measure/server_cost.py

The load generator shares the server's cores, so the rates are those of both together.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "build/cpu/bin"
CLIP = ROOT / "examples/demo/clips/clean.mp4"
RUNS = 3


def measure(model: Path, cores: list[int], load: list[str]) -> list[tuple[float, float]]:
    """For each run, microseconds of the server's CPU for a frame, and frames a second."""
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
        bench: list[str | Path] = [*pinned, PROGRAMS / "glitchwatch", "bench", "--server", address]
        bench += ["--input", CLIP, "--json", report.name, *load]
        runs = []
        for _ in range(1 + RUNS):
            before = cpu_seconds()
            subprocess.run(bench, check=True, capture_output=True)
            used = cpu_seconds() - before
            figures = json.loads(Path(report.name).read_text())["server"]
            runs.append((1e6 * used / figures["scored"], figures["frames_per_second"]))
    return runs[1:]  # In the first, the server's heap is still growing.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=ROOT / "examples/demo/arena.gwm")
    parser.add_argument("--streams", default="64")
    parser.add_argument("--seconds", default="4")
    options = parser.parse_args()
    usable = sorted(os.sched_getaffinity(0))
    load = ["--streams", options.streams, "--seconds", options.seconds, "--rate", "0"]
    print("| Frames sent | Cores | Microseconds a frame | Frames a second |\n|---|---|---|---|")
    for form, flags in ("Coarse colour", ["--coarse-colour"]), ("RGB", []):
        for count in sorted({1, min(2, len(usable)), len(usable)}):
            runs = measure(options.model, usable[:count], load + flags)
            costs, rates = map(sorted, zip(*runs, strict=True))
            cost = f"{statistics.median(costs):.0f} ({costs[0]:.0f} to {costs[-1]:.0f})"
            print(f"| {form} | {count} | {cost} | {statistics.median(rates):.0f} |")


if __name__ == "__main__":
    main()
