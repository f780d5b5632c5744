#!/usr/bin/env python3
"""Time `history add` and `history report` on a store of 365 builds of 200 tests.

    many_builds.py SCAN_FOLDER NEW_FOLDER

The scan's inputs are repeated to make a night of 200 tests, which is added once. The year is then
filled in with SQL: every 20 builds its bugs are fixed, and their like come again as new ones.
"""

import json
import os
import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("GLITCHWATCH_PROGRAM", ROOT / "build/bin/glitchwatch")
BUILDS, TESTS, LIFETIME = 365, 200, 20


def make_night(scan: Path, night: Path) -> None:
    summary = json.loads((scan / "events.json").read_text())
    header, *lines = (scan / "features.jsonl").read_text().splitlines(keepends=True)
    names = [json.loads(line)["input"] for line in lines]
    real = summary["inputs"]
    inputs = [real[i % len(real)] | {"test_name": f"test {i}"} for i in range(TESTS)]
    events = [
        one for about in inputs for one in summary["events"] if one["input"] == about["input"]
    ]
    features = [
        lines[i] for about in inputs for i, name in enumerate(names) if name == about["input"]
    ]
    night.mkdir(parents=True)
    (night / "events.json").write_text(json.dumps(summary | {"inputs": inputs, "events": events}))
    (night / "features.jsonl").write_text("".join([header, *features]))
    (night / "evidence.jsonl").symlink_to(scan.resolve() / "evidence.jsonl")


def fill_year(store: Path) -> None:
    with closing(sqlite3.connect(store)) as database, database:
        tables = "runs", "bugs", "sightings", "examples", "pictures"
        runs, bugs, sightings, examples, pictures = (
            database.execute(f"SELECT * FROM {table}").fetchall() for table in tables
        )

        def insert(table: str, rows: list[tuple[object, ...]]) -> None:
            marks = ",".join("?" * len(rows[0]))
            database.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)

        for n in range(1, BUILDS - 1):
            run, bug, seen = n * len(runs), n // LIFETIME * len(bugs), n * len(sightings)
            insert("builds", [(n + 1, str(n + 1), "2027-01-01T00:00:00Z")])
            insert("runs", [(run + row[0], n + 1, *row[2:]) for row in runs])
            insert("sightings", [(seen + r[0], run + r[1], bug + r[2], *r[3:]) for r in sightings])
            if n % LIFETIME == 0:
                insert("bugs", [(bug + row[0], *row[1:]) for row in bugs])
                insert("examples", [(seen + row[0],) for row in examples])
                insert("pictures", [(seen + row[0], *row[1:]) for row in pictures])
        for table in tables:
            print(table, *database.execute(f"SELECT count(*) FROM {table}").fetchone())


def timed(*arguments: object) -> None:
    began, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([PROGRAM, "history", *map(str, arguments)], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    busy = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{arguments[0]}: {time.monotonic() - began:.2f} s, {busy:.2f} s of processor time")


def main(scan: Path, out: Path) -> None:
    store = out / "history.db"
    make_night(scan, out / "night")
    timed("add", store, out / "night", "--build", 1)
    fill_year(store)
    timed("add", store, out / "night", "--build", BUILDS)
    timed("report", store, "-o", out / "site")
    print(f"store: {store.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
