"""Write the small episodes that the tests read. Run it once under NumPy 1 and once under NumPy 2.

Each has four 3x6x8 frames. In frame t, channel c at row y and column x is 60t + 20c + 2y + x, in
255ths. Frames 1 and 2 have a mask over rows 1-2 and columns 3-5.
"""

import io
import tarfile
from pathlib import Path

import numpy as np


def write(name, make_info, save=np.savez):
    channel, y, x = np.indices((3, 6, 8))
    with tarfile.open(Path(__file__).with_name(name), "w:gz", format=tarfile.PAX_FORMAT) as tar:
        for t in range(4):
            state = ((60 * t + 20 * channel + 2 * y + x) / 255).astype(np.float32)
            mask = np.zeros_like(state)
            mask[2, 1:3, 3:6] = 0.001 * (t in (1, 2))
            packed = io.BytesIO()
            save(packed, state=np.asfortranarray(state) if t == 3 else state, info=make_info(mask))
            member = tarfile.TarInfo(f"ep-0000/{t:08d}.npz")
            member.size, member.mtime = packed.tell(), 0.5
            packed.seek(0)
            tar.addfile(member, packed)


def objects(*items):
    array = np.empty(len(items), object)
    for index, item in enumerate(items):
        array[index] = item
    return array


write(f"numpy{np.__version__[0]}.tar.gz", lambda mask: objects(np.zeros(7), mask, np.int64(3), 0.5))
write("plain.tar.gz", lambda mask: np.stack([1 - mask, mask]), np.savez_compressed)
write("foreign.tar.gz", lambda mask: objects(Path("x"), mask))
