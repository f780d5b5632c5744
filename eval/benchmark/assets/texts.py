"""The text and font of the benchmark's own scenes, and the ways in which they break."""

import json
import random
import shutil
from collections.abc import Callable
from pathlib import Path

from benchmark.assets import fonts
from benchmark.game import Change, Family, Launch, Scene

# English, Russian and Greek.
LINES = {
    "QUEST_FIND_WELL": ("Find the old well", "Найди старый колодец", "Βρες το παλιό πηγάδι"),
    "QUEST_LIGHT_LAMPS": ("Light all the lamps", "Зажги все фонари", "Άναψε όλα τα φανάρια"),
    "QUEST_TALK_GUARD": ("Talk to the guard", "Поговори со стражем", "Μίλησε στον φρουρό"),
    "QUEST_BRING_WOOD": ("Bring wood for the fire", "Принеси дров", "Φέρε ξύλα για τη φωτιά"),
    "QUEST_OPEN_GATE": ("Open the north gate", "Открой северные ворота", "Άνοιξε τη βόρεια πύλη"),
    "QUEST_GO_HOME": ("Return before dark", "Вернись до темноты", "Γύρνα πριν νυχτώσει"),
}


def write_texts(scene: Scene, home: Path) -> None:
    """Makes font.ttf, and texts.json: each key with its line, in the order that they are shown."""
    keys = random.Random(scene.seed).sample(list(LINES), len(LINES))
    (home / "texts.json").write_text(json.dumps([(k, LINES[k][scene.seed % 3]) for k in keys]))
    shutil.copyfile(fonts.SANS, home / "font.ttf")


def rewritten(rewrite: Callable[[str, str], str]) -> Change:
    def make(run: Launch, rng: random.Random) -> None:
        path = run.home / "texts.json"
        lines = [(key, rewrite(key, line)) for key, line in json.loads(path.read_text())]
        path.write_text(json.dumps(lines))

    return Change(Family.TEXT, make)


TEXT_FAULTS = {
    "glyphs_missing": Change(
        Family.TEXT, lambda run, rng: fonts.lose_glyphs(fonts.SANS, run.home / "font.ttf", rng)
    ),
    "raw_key": rewritten(lambda key, line: key),
    "text_overflows": rewritten(lambda key, line: f"{line}, {line.lower()}, {line.lower()}"),
}
NEW_FONT = Change(Family.TEXT, lambda run, rng: shutil.copyfile(fonts.SERIF, run.home / "font.ttf"))
