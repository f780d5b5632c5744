#!/usr/bin/env python3
"""Record OpenArena bots at play, clean or with one kind of rendering bug and exact labels.

    record.py clean LEVEL OUT_DIR SEED... [--frames N]
    record.py KIND  LEVEL OUT_DIR SEED... [--frames N] [--stretch SHORTEST LONGEST]

A buggy clip is played twice from one seed, with and without the bug. A frame is labelled
buggy when over 0.5% of its pixels differ by more than 16 levels between the two.
Needs Debian's openarena, xvfb, libgl1-mesa-dri, libgl-dev, ffmpeg, and NumPy.
"""

import argparse
import os
import random
import subprocess
import tempfile
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 320, 240
LEAD_IN = 900, 2700  # frames played unseen first, so that clips start all over the level
KINDS = [
    "black_screen",
    "boundary_hole",
    "camera_clipping",
    "geometry_clipping",
    "geometry_corruption",
    "screen_tear",
    "texture_corruption",
    "texture_missing",
    "z_clipping",
    "z_fighting",
]
SETTINGS = dict(
    cl_renderer="opengl1",
    r_mode=-1,
    r_customwidth=WIDTH,
    r_customheight=HEIGHT,
    r_fullscreen=0,
    r_primitives=2,
    r_ext_compiled_vertex_array=0,
    r_ignorehwgamma=1,
    r_gamma=1.5,
    r_flares=0,
    s_initsound=0,
    net_enabled=0,
    com_maxfps=0,
    com_introplayed=1,
    sv_pure=0,
    in_nograb=1,
    fraglimit=0,
    timelimit=0,
    g_doWarmup=0,
    bot_nochat=1,
    con_notifytime=0,
)
MATCH = (
    "devmap {level}; wait 60; addbot Sarge 3; addbot Grism 3; team spectator; wait 160; "
    "follow Sarge\n"
)

Picture = NDArray[np.uint8]
Stretch = tuple[int, int, int]  # first frame, last frame, salt


class UnlikePlaysError(RuntimeError):
    pass


@contextmanager
def stage() -> Iterator[dict[str, str]]:
    """Build the shim and start a private X server; yields the game's environment."""
    with tempfile.TemporaryDirectory() as folder:
        shim = f"{folder}/shim.so"
        subprocess.run(
            [
                "cc",
                "-O2",
                "-shared",
                "-fPIC",
                "-o",
                shim,
                Path(__file__).with_name("shim.c"),
                "-lGL",
                "-ldl",
            ],
            check=True,
        )
        with subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as server:
            assert server.stdout is not None
            try:
                yield dict(
                    DISPLAY=":" + server.stdout.readline().strip(),
                    LD_PRELOAD=shim,
                    LP_NUM_THREADS="0",
                )
            finally:
                server.terminate()


def play(
    env: dict[str, str], level: str, seed: int, frames: int, plan: str = ""
) -> Generator[Picture, None, None]:
    with tempfile.TemporaryDirectory() as home:
        config = Path(home, "baseoa")
        config.mkdir()
        (config / "autoexec.cfg").write_text(
            "".join(f"seta {k} {v}\n" for k, v in SETTINGS.items())
        )
        (config / "match.cfg").write_text(MATCH.format(level=level))
        source, sink = os.pipe()
        game = subprocess.Popen(
            [
                "/usr/lib/ioquake3/ioquake3",
                "+set",
                "com_basegame",
                "baseoa",
                "+set",
                "fs_homepath",
                home,
                "+set",
                "fs_basepath",
                "/usr/lib/openarena",
                "+set",
                "net_enabled",
                "0",
                "+exec",
                "match.cfg",
            ],
            env=env
            | dict(
                HOME=home,
                REC_FD=str(sink),
                REC_SEED=str(seed),
                REC_PLAN=plan,
                REC_LEAD=str(random.Random(seed).randint(*LEAD_IN)),
            ),
            pass_fds=[sink],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        os.close(sink)
        try:
            with open(source, "rb") as pipe:
                for index in range(frames):
                    pixels = np.frombuffer(pipe.read(WIDTH * HEIGHT * 3), np.uint8)
                    if pixels.size == 0:
                        raise RuntimeError(f"the game ended at frame {index} of {level}")
                    yield pixels.reshape(HEIGHT, WIDTH, 3)[::-1]
        finally:
            game.kill()
            game.wait()


@contextmanager
def video(path: Path) -> Iterator[IO[bytes]]:
    with subprocess.Popen(
        [
            "ffmpeg",
            "-v",
            "error",
            "-y",
            "-f",
            "rawvideo",
            "-pix_fmt",
            "rgb24",
            "-r",
            "30",
            "-s",
            f"{WIDTH}x{HEIGHT}",
            "-i",
            "-",
            "-c:v",
            "libx264",
            "-crf",
            "23",
            "-threads",
            "1",
            "-pix_fmt",
            "yuv420p",
            path,
        ],
        stdin=subprocess.PIPE,
    ) as encoder:
        assert encoder.stdin is not None
        try:
            yield encoder.stdin
        except BaseException:
            encoder.stdin.close()
            encoder.wait()
            path.unlink(missing_ok=True)  # With no labels, it would spoil the data set.
            raise


def pick_stretches(rng: random.Random, frames: int, lengths: list[int]) -> list[Stretch]:
    """One stretch in every 150 frames, clear of its neighbours."""
    stretches = []
    for start in range(0, frames - 149, 150):
        length = rng.randint(*lengths)
        first = start + rng.randint(25, 135 - length)
        stretches.append((first, first + length - 1, rng.getrandbits(30)))
    return stretches


def break_scanout(kind: str, recent: deque[Picture], rng: random.Random) -> Picture:
    """The bugs that arise after drawing, on the way to the screen."""
    if kind == "black_screen":
        return np.zeros_like(recent[-1])
    if kind == "screen_tear":
        row = rng.randint(HEIGHT // 6, HEIGHT * 5 // 6)
        return np.concatenate([recent[-1][:row], recent[-1 - rng.randint(1, 3)][row:]])
    return recent[-1]


def label(shown: Picture, clean: Picture) -> str:
    changed = np.abs(shown.astype(np.int16) - clean).max(2) > 16
    if changed.mean() <= 0.005:
        return f"0,{changed.mean():.4f},,,,"
    rows, columns = np.nonzero(changed)
    return f"1,{changed.mean():.4f},{columns.min()},{rows.min()},{columns.max()},{rows.max()}"


def record_bug(env: dict[str, str], args: argparse.Namespace, seed: int, path: Path) -> None:
    rng = random.Random(seed)
    stretches = pick_stretches(rng, args.frames, args.stretch)
    plan = " ".join(f"{args.kind} {a} {b} {salt}" for a, b, salt in stretches)
    lines = ["frame,bug,changed_share,left,top,right,bottom"]
    recent: deque[Picture] = deque(maxlen=4)
    with (
        closing(play(env, args.level, seed, args.frames)) as reference,
        closing(play(env, args.level, seed, args.frames, plan)) as broken,
        video(path) as encoder,
    ):
        for index, (clean, shown) in enumerate(zip(reference, broken, strict=True)):
            recent.append(shown)
            if any(a <= index <= b for a, b, _ in stretches):
                shown = break_scanout(args.kind, recent, rng)
            elif not np.array_equal(shown, clean):
                raise UnlikePlaysError(
                    f"seed {seed}: the two plays differ at frame {index}, outside any bug"
                )
            encoder.write(shown.tobytes())
            lines.append(f"{index},{label(shown, clean)}")
    path.with_suffix(".csv").write_text("\n".join(lines) + "\n")


def record_bug_patiently(
    env: dict[str, str], args: argparse.Namespace, seed: int, path: Path
) -> None:
    """Now and then a seed does not start the same match twice."""
    for _ in range(5):
        with suppress(UnlikePlaysError):
            return record_bug(env, args, seed, path)
    return record_bug(env, args, seed, path)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("kind", choices=["clean", *KINDS])
    parser.add_argument("level")
    parser.add_argument("out", type=Path)
    parser.add_argument("seeds", type=int, nargs="+")
    parser.add_argument("--frames", type=int, default=300)
    parser.add_argument("--stretch", type=int, nargs=2, default=[20, 60])
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    with stage() as env:
        for seed in args.seeds:
            path = args.out / f"{args.level}_{seed}.mp4"
            if args.kind == "clean":
                with video(path) as encoder:
                    for frame in play(env, args.level, seed, args.frames):
                        encoder.write(frame.tobytes())
            else:
                record_bug_patiently(env, args, seed, path)
            print(path, flush=True)


if __name__ == "__main__":
    main()
