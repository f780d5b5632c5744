"""OpenTTD 13's .lng files: a header, and then each string after its length."""

from collections.abc import Iterable
from pathlib import Path

HEADER_BYTES = 572
LONG = 0xC0  # A length of this or more takes two bytes, with these bits set in the first.


def read_strings(path: Path) -> list[bytes]:
    data, at, strings = path.read_bytes(), HEADER_BYTES, []
    while at < len(data):
        length, at = data[at], at + 1
        if length >= LONG:
            length, at = (length - LONG) << 8 | data[at], at + 1
        strings.append(data[at : at + length])
        at += length
    return strings


def write_strings(path: Path, like: Path, strings: Iterable[bytes]) -> None:
    def packed(text: bytes) -> bytes:
        length = len(text)
        return bytes([LONG | length >> 8, length & 0xFF] if length >= LONG else [length]) + text

    path.write_bytes(like.read_bytes()[:HEADER_BYTES] + b"".join(map(packed, strings)))
