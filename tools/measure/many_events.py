#!/usr/bin/env python3
"""Make a scan's folder with very many events, to time `glitchwatch cluster`.

    many_events.py SCAN_FOLDER NEW_FOLDER COUNT

Each new event is one of the scan's real ones, with noise added to its description.
"""

import base64
import json
import random
import shutil
import sys
from array import array
from pathlib import Path


def with_noise(description: str, noise: random.Random) -> str:
    packed = base64.b64decode(description.removeprefix("1:"))
    values = array("h", (int(one * noise.uniform(0.85, 1)) for one in array("h", packed[1:])))
    return "1:" + base64.b64encode(packed[:1] + values.tobytes()).decode()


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
            description = line["description"] and with_noise(line["description"], noise)
            features.write(json.dumps(line | {"description": description}) + "\n")
    (out / "events.json").write_text(json.dumps(summary))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
