#!/usr/bin/env python3
"""Make a scan's folder with very many events, to time `glitchwatch cluster`.

    many_events.py SCAN_FOLDER NEW_FOLDER COUNT

Each new event is one of the scan's real ones, with noise added to its embedding.
"""

import json
import random
import shutil
import sys
from pathlib import Path


def main(scan: Path, out: Path, count: int) -> None:
    summary = json.loads((scan / "events.json").read_text())
    lines = [json.loads(line) for line in (scan / "features.jsonl").read_text().splitlines()]
    real = list(
        zip(summary["events"], (line for line in lines if "embedding" in line), strict=True)
    )
    noise = random.Random(0)
    out.mkdir()
    shutil.copy(scan / "evidence.jsonl", out)
    summary["events"] = []
    with (out / "features.jsonl").open("w") as features:
        features.writelines(json.dumps(line) + "\n" for line in lines if "embedding" not in line)
        for event, line in noise.choices(real, k=count):
            summary["events"].append(event)
            embedding = [round(value + noise.gauss(0, 0.012), 6) for value in line["embedding"]]
            features.write(json.dumps(line | {"embedding": embedding}) + "\n")
    (out / "events.json").write_text(json.dumps(summary))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
