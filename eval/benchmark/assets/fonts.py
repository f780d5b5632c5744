"""The ways in which a font changes."""

import random
import unicodedata
from pathlib import Path

from fontTools.ttLib import TTFont

SANS = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
SERIF = SANS.with_name("DejaVuSerif.ttf")


def lose_glyphs(source: Path, to: Path, rng: random.Random) -> None:
    """As if it had been cut down with the wrong list: it lacks a third of its letters."""
    with TTFont(source, recalcTimestamp=False) as font:
        codes = sorted(font.getBestCmap())
        letters = [code for code in codes if unicodedata.category(chr(code)).startswith("L")]
        lost = set(rng.sample(letters, len(letters) // 3))
        for table in font["cmap"].tables:
            if table.isUnicode():
                table.cmap = {code: name for code, name in table.cmap.items() if code not in lost}
        font.save(to)
