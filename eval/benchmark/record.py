"""Records a labelled data set from a real game. With no arguments, lists the games.

Run again with the same arguments, it goes on where it stopped. docs/benchmark.md has the layout.
"""

import argparse
import json
import signal
import sys
from pathlib import Path

from benchmark.files import write_text
from benchmark.game import PROGRAM, RecordingError, game_names, load_game
from benchmark.installed import check_modules, check_packages

QUICK_PARTS = ["train", "normal", "lasting", "passing", "intended", "loose"]
# Loose replays are made of the twins that are there, so they come after all clips.
USUAL_PARTS = [*QUICK_PARTS[:-1], "long", "loose", "new_level", "hour"]
PARTS = [*USUAL_PARTS[:-3], "one_frame", *USUAL_PARTS[-3:], "nuisances", "faults"]
MOST_MINUTES = 600  # More would reach into the next set's seeds.
MOST_CLIPS = 100


def claim(out: Path, identity: dict[str, object]) -> None:
    """A folder never mixes the recordings of two games or seeds."""
    path = out / "recorded.json"
    if path.exists():
        try:
            found = json.loads(path.read_text())
        except ValueError as error:
            raise RecordingError(f"{path}: {error}") from error
        if found != identity:
            raise RecordingError(f"{out} holds another data set, {found}: choose a new folder")
    else:
        write_text(path, json.dumps(identity) + "\n")


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="record", description=__doc__)
    parser.add_argument("game", choices=game_names())
    parser.add_argument("out", type=Path, metavar="OUT_DIR")
    parser.add_argument("--program", type=Path, default=PROGRAM, help="whose `watch` plays")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--quick", action="store_true", help="one short clip of each kind")
    parser.add_argument("--parts", help=f"only some of {','.join(PARTS)}")
    parser.add_argument("--clips", type=int, help="of each kind; 2 by default")
    parser.add_argument("--train-minutes", type=float, help="10 by default")
    parser.add_argument(
        "--further-minutes", type=float, help="of clean play, in hour/; 30 by default"
    )
    arguments = parser.parse_args(words)
    default = QUICK_PARTS if arguments.quick else USUAL_PARTS
    arguments.parts = arguments.parts.split(",") if arguments.parts else default
    if not set(arguments.parts) <= set(PARTS):
        parser.error(f"the parts are {','.join(PARTS)}")
    arguments.parts.sort(key=PARTS.index)
    if not arguments.program.is_file():
        parser.error(f"not found: {arguments.program}. `./run build` makes it")
    if arguments.seed < 0:
        parser.error("--seed must not be negative")
    if arguments.clips is not None and not 1 <= arguments.clips <= MOST_CLIPS:
        parser.error(f"--clips must be from 1 to {MOST_CLIPS}")
    for minutes in arguments.train_minutes, arguments.further_minutes:
        if minutes is not None and not 0.1 <= minutes <= MOST_MINUTES:
            parser.error(f"minutes must be from 0.1 to {MOST_MINUTES}")
    return arguments


def record(arguments: argparse.Namespace) -> None:
    check_modules()
    # These need NumPy, which is only now known to be there.
    from benchmark.data_set import DataSet, Sizes
    from benchmark.stage import open_stage

    game, quick = load_game(arguments.game), arguments.quick
    check_packages(game.packages)
    clips = arguments.clips or (1 if quick else 2)
    sizes = Sizes(
        train_minutes=arguments.train_minutes or (1 if quick else 10),
        normal_minutes=0.3 if quick else 1,
        new_level_minutes=0.3 if quick else 1,
        further_minutes=arguments.further_minutes or (1 if quick else 30),
        clips=clips,
        clip_seconds=6 if quick else 12,
        twins=2 * clips - quick,
        spare_twins=1 if quick else 2,
    )
    identity = {"version": 2, "game": arguments.game, "seed": arguments.seed, "quick": quick}
    claim(arguments.out, identity | {"kept_apart": game.kept_apart})
    with open_stage(game, arguments.program) as stage:
        data_set = DataSet(stage, arguments.out.absolute(), arguments.seed, sizes)
        for part in arguments.parts:
            data_set.record(part)
    for kind in data_set.short_kinds:
        print(f"{kind} lacks clips: too few scenes show it", file=sys.stderr)


def main() -> None:
    if len(sys.argv) == 1:
        print("\n".join(game_names()))
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the game is ended too.
    try:
        record(parse(sys.argv[1:]))
    except (RecordingError, OSError) as error:
        print(f"record: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
