#!/usr/bin/env python3
"""Measure the ratios in docs/performance.md, on an idle machine.

DATA is what eval/benchmark/record wrote for a game. Needs ffmpeg and cc, and for the part named
watch, Debian's openarena and xvfb.
"""

import argparse
import json
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    mebibytes: float


def cost(*command: object, runs: int = 2) -> Cost:
    """Of the quickest run."""
    costs = []
    for _ in range(runs):
        start = time.perf_counter()
        quiet = subprocess.DEVNULL
        child = subprocess.Popen([*map(str, command)], stdin=quiet, stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, 1):  # 1 is a bug found.
            raise subprocess.CalledProcessError(child.returncode, child.args)
        costs.append(Cost(time.perf_counter() - start, usage.ru_maxrss / 1024))
    return min(costs)


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *map(str, arguments)], check=True)


class Parts:
    def __init__(self, glitchwatch: Path, model: Path, data: Path) -> None:
        self.glitchwatch, self.model, self.data = glitchwatch, model, data
        self.clip = min((data / "test/normal").glob("*.mp4"))

    def scan(self, *arguments: object, runs: int = 2) -> Cost:
        command = self.glitchwatch, "scan", *arguments, "-m", self.model, "-o", "out"
        return cost(*command, runs=runs)

    def bench(self, *options: object) -> Any:
        cost(self.glitchwatch, "bench", *options, "--json", "bench.json", runs=1)
        return json.loads(Path("bench.json").read_text())

    @contextmanager
    def serving(self) -> Iterator[str]:
        command = [self.glitchwatch, "serve", "-m", self.model, "--listen", "127.0.0.1:0"]
        with subprocess.Popen(
            [*map(str, command)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            assert server.stdout is not None
            try:
                yield server.stdout.readline().split()[-1]
            finally:
                server.terminate()

    def report(self) -> None:
        """eval scores the same frames with no rules and no report."""
        whole = self.scan(self.data / "test")
        frames = sum(
            one["frames"] for one in json.loads(Path("out/events.json").read_text())["inputs"]
        )
        bare = cost(self.glitchwatch, "eval", self.data / "test", "-m", self.model)
        print(f"scan: {frames / whole.seconds:.0f} frames a second")
        print(f"scan over eval: {whole.seconds / bare.seconds:.2f}")

    def full_hd(self) -> None:
        encoding = "-preset", "veryfast", "-b:v", "12M"
        ffmpeg("-i", self.clip, "-t", 60, "-vf", "scale=1920:1080", *encoding, "1080p.mp4")
        decoding = cost("ffmpeg", "-i", "1080p.mp4", "-f", "null", "-")
        print(f"1080p scan over ffmpeg: {self.scan('1080p.mp4').seconds / decoding.seconds:.2f}")

    def length(self) -> None:
        ffmpeg("-stream_loop", 9, "-i", self.clip, "-c", "copy", "long.mp4")
        short, long = self.scan(self.clip), self.scan("long.mp4", runs=1)
        print(
            f"ten times the frames: {long.seconds / short.seconds:.1f} times the time,",
            f"{long.mebibytes:.0f} MiB against {short.mebibytes:.0f}",
        )

    def server(self) -> None:
        stages = self.bench("-m", self.model, "--input", self.clip)["stages"]
        local = next(stages[name]["value"] for name in stages if name.startswith("score_streams"))
        with self.serving() as address:
            server = "--server", address, "--input", self.clip
            capacity = self.bench(*server, "--rate", 0)["server"]["frames_per_second"]
            print(
                f"server: {capacity:.0f} frames a second, {capacity / local:.2f} of local scoring"
            )
            clips = self.data / "test/normal"
            remote = cost(self.glitchwatch, "scan", clips, "--server", address, "-o", "out")
            print(f"scan --server: {self.scan(clips).seconds / remote.seconds:.2f} of a local scan")
            for streams, rate in (8, 30), (16, 30), (16, 3 * capacity / 16):
                load = self.bench(*server, "--streams", streams, "--rate", rate)
                print(f"{streams} streams at {rate:.0f}:", load["server"])

    def submit(self) -> None:
        libraries = self.glitchwatch.parent.parent / "lib"
        source = [ROOT / "tools/measure/submit_cost.c", f"-I{ROOT}/client/c"]
        link = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lglitchwatch"]
        subprocess.run(["cc", "-O2", *map(str, source), *link, "-o", "submit_cost"], check=True)
        with self.serving() as address:
            lines = subprocess.check_output(["./submit_cost", address], text=True).splitlines()
        for how, line in zip(("lent", "copied"), lines, strict=True):
            median, worst = (float(milliseconds) * 60 / 1000 for milliseconds in line.split())
            print(f"a {how} 1080p frame: {median:.2%} of a 60 Hz frame, p99 {worst:.2%}")

    def watch(self) -> None:
        Path("baseoa").mkdir()
        for cap in 85, 0:  # The game's default, and none.
            self.watch_at(cap)

    def watch_at(self, cap: int) -> None:
        """The same number of frames, turning on the spot."""
        play = "devmap oa_dm1; wait 100; +left; echo MARK; wait 1000; echo MARK; quit"
        Path("baseoa/turn.cfg").write_text(play + "\n")
        settings = dict(com_basegame="baseoa", fs_basepath="/usr/lib/openarena")
        settings |= dict(fs_homepath=str(Path.cwd()), net_enabled="0", s_initsound="0")
        settings |= dict(cl_renderer="opengl1", r_mode="3", r_fullscreen="0", com_maxfps=str(cap))
        words = " ".join(f"+set {key} {shlex.quote(value)}" for key, value in settings.items())
        stamp = "grep --line-buffered MARK | while read _; do date +%s.%N; done >marks"
        game = f"timeout 120 /usr/lib/ioquake3/ioquake3 {words} +exec turn.cfg 2>&1 | {stamp}"
        starts = {"alone": [], "watched": [str(self.glitchwatch), "watch", "-o", "watched", "--"]}
        seconds: dict[str, list[float]] = {name: [] for name in starts}
        for name in [*starts] * 2:
            cost("xvfb-run", "-a", *starts[name], "sh", "-c", game, runs=1)
            first, last = map(float, Path("marks").read_text().split())
            seconds[name].append(round(last - first, 2))
        ratio = sum(seconds["watched"]) / sum(seconds["alone"])
        print(f"OpenArena at com_maxfps {cap}, watched over alone: {ratio:.2f}", seconds)


def main() -> None:
    names = ["report", "full_hd", "length", "server", "submit", "watch"]
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "glitchwatch", "model", "data":
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    parser.add_argument("--part", action="append", choices=names, help="by default, all")
    arguments = parser.parse_args()
    parts = Parts(arguments.glitchwatch, arguments.model, arguments.data)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in arguments.part or names:
            getattr(parts, name)()


if __name__ == "__main__":
    main()
