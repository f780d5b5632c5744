"""Prints the benchmark's table for one release, as Markdown.

What is not yet in DATA is recorded first, and a model that is not given is trained. Models and
findings are kept in WORK, so a second run goes on where the first stopped.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmark import rows
from benchmark.figures import Figure, total
from benchmark.game import PROGRAM, RecordingError, game_names, load_game
from benchmark.installed import check_modules
from benchmark.scans import Trial, run

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build/benchmark"
SETS = ["test", "long", "one_frame", "hour", "new_level", "intended", "nuisances"]
JUDGES = ["model", "loose"]
Column = dict[str, Figure]


def in_order(columns: Iterable[Column]) -> list[str]:
    """A row that only some games have comes after the one that it follows in the first of them."""
    titles: list[str] = []
    for column in columns:
        place = 0
        for title in column:
            if title not in titles:
                titles.insert(place, title)
            place = titles.index(title) + 1
    return titles


def print_table(columns: dict[str, Column]) -> None:
    print("|", " | ".join(["", *columns, "All"]), "|")
    print("|---" * (len(columns) + 2) + "|")
    for title in in_order(columns.values()):
        cells = [column.get(title) for column in columns.values()]
        if (everything := total([one for one in cells if one])).whole:
            shown = (str(one) if one and one.whole else "" for one in (*cells, everything))
            print("|", " | ".join([title, *shown]), "|")


def record(arguments: argparse.Namespace) -> None:
    options = ["--program", arguments.program, *["--quick"] * arguments.quick]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [
            pool.submit(run, HERE / "record", game, arguments.data / game, *options)
            for game in arguments.games
        ]
    for job in jobs:
        job.result()


def measure(arguments: argparse.Namespace, name: str) -> Column:
    game, column = load_game(name), Column()
    options = ["--threads", str(arguments.threads)] if arguments.threads else []
    folders = arguments.data / name, arguments.work / name
    trial = Trial(arguments.program, arguments.released or arguments.program, options, *folders)
    if "model" in arguments.judges:
        given = arguments.model and Path(arguments.model.replace("{game}", name))
        model = given or trial.train(arguments.minutes)
        found = rows.by_model(game, trial, model, arguments.sets, arguments.every_kind)
        column |= {f"Model, {title}": figure for title, figure in found}
    if "loose" in arguments.judges:
        found = rows.by_loose_run(game, trial, arguments.sets, arguments.every_kind)
        column |= {f"Loose run, {title}": figure for title, figure in found}
    return column


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="table", description=__doc__)
    add = parser.add_argument
    add("--program", type=Path, default=PROGRAM, help="that records, and counts what was caught")
    add("--released", type=Path, metavar="PROGRAM", help="to measure in place of --program")
    add("--data", type=Path, default=BUILD / "data", help="a folder for each game")
    add("--work", type=Path, default=BUILD / "work")
    lists = {"games": game_names(), "sets": SETS, "judges": JUDGES}
    for name, known in lists.items():
        add(f"--{name}", default=",".join(known), help="by default, %(default)s")
    add("--minutes", type=float, default=10, help="of training for each game; %(default)s")
    add("--threads", type=int, help="for training and scanning; by default all")
    add("--model", metavar="FILE", help="in place of training one; {game} is each game's name")
    add("--every-kind", action="store_true", help="add a row for each kind of bug")
    add("--no-record", action="store_true", help="use DATA as it is, whole or not")
    add("--quick", action="store_true", help="record with --quick")
    arguments = parser.parse_args()
    for name, known in lists.items():
        setattr(arguments, name, getattr(arguments, name).split(","))
        if not set(getattr(arguments, name)) <= set(known):
            parser.error(f"the {name} are {','.join(known)}")
    # All is checked now, not after an hour of recording.
    needed = [arguments.program, *filter(None, [arguments.released])]
    if arguments.model:
        needed += [Path(arguments.model.replace("{game}", game)) for game in arguments.games]
    if arguments.no_record:
        needed += [arguments.data / game for game in arguments.games]
    if missing := [str(path) for path in needed if not path.exists()]:
        parser.error(f"not found: {', '.join(missing)}")
    arguments.program = arguments.program.absolute()
    arguments.released = arguments.released and arguments.released.absolute()
    return arguments


def main() -> None:
    arguments = parse()
    try:
        check_modules()
        if not arguments.no_record:
            record(arguments)
        titles = (name + " (kept apart)" * load_game(name).kept_apart for name in arguments.games)
        columns = (measure(arguments, name) for name in arguments.games)
        print_table(dict(zip(titles, columns, strict=True)))
    except (RecordingError, subprocess.CalledProcessError, OSError) as error:
        print(f"table: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
