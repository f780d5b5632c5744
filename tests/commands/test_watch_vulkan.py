"""The Vulkan layer, on Mesa's software driver."""

import ctypes
import mmap
import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import MODEL, ROOT, clip, compile_c, ffmpeg, need, results, scores
from watching import DRAWING, logged, notes, replay, watch

SOFTWARE = {"VK_ICD_FILENAMES": "/usr/share/vulkan/icd.d/lvp_icd.x86_64.json"}
VALIDATED = SOFTWARE | {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
    "VK_LOADER_DEBUG": "layer",
}


@pytest.fixture(scope="module")
def presents(tmp_path_factory):
    need("Xvfb", "vkcube")
    if not all(Path("/usr/include", name).exists() for name in ("vulkan/vulkan.h", "xcb/xcb.h")):
        pytest.skip("libvulkan-dev or libxcb1-dev is not installed; .ci/run installs them")
    program = tmp_path_factory.mktemp("game") / "presents"
    return compile_c("tests/programs/presents.c", program, "-lvulkan", "-lxcb")


def drawn(width, height, frame):
    """As BGR."""
    rows = bytearray([frame, 0, 0] * width * height)
    rows[1::3] = b"".join(bytes([y % 256]) * width for y in range(height))
    rows[2::3] = bytes((x + frame) % 256 for x in range(width)) * height
    return rows


def receive(listener):
    """Stands in for `watch`, whose video is lossy. See capture/link/messages.h."""
    link, _ = listener.accept()
    _, (file,), _, _ = socket.recv_fds(link, 8192, 1)
    slots, frames = mmap.mmap(file, 0), []
    try:
        while message := link.recv(8192):
            news, *_, slot, width, height, bgra, bottom_up = struct.unpack_from("iidQq6i", message)
            if news == 2:
                assert bgra and not bottom_up
                pixels = bytearray(slots[slot << 26 : (slot << 26) + 4 * width * height])
                del pixels[3::4]
                frames.append((width, height, pixels))
                link.send(struct.pack("3i", slot, 0, 0))
    except ConnectionError:  # It has ended with a reply unread.
        pass
    return frames


@pytest.mark.parametrize("words", ["resize", "srgb panel", "ten", "panels leak"])
def test_the_pixels_are_those_drawn_and_the_validation_layer_is_silent(presents, words):
    need("xvfb-run")
    screen = "xvfb-run", "-a", "-s", f"-screen 0 640x480x{30 if words == 'ten' else 24}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
        listener.bind("link")
        listener.listen()
        listener.settimeout(60)
        with ThreadPoolExecutor() as pool:
            frames = pool.submit(receive, listener)
            game = *screen, "env", "GLITCHWATCH_SOCKET=link", presents, 12, *words.split()
            watch("--fps", 1000, "--", *game, status=2, **VALIDATED)
    (log,) = (path.read_text() for path in Path("out/recordings").glob("*.log"))
    chain = log[log.index("vkCreateDevice layer callstack") :]
    assert chain.index("VK_LAYER_GLITCHWATCH_capture") < chain.index("VK_LAYER_KHRONOS_validation")
    assert "Validation " not in log and "Vulkan's error" not in log
    frames = frames.result()
    assert len(frames) == 12
    assert len({frame[:2] for frame in frames}) == (3 if words == "resize" else 1)
    for index, (width, height, pixels) in enumerate(frames):
        assert pixels == drawn(width, height, index), index


def test_formats_that_the_software_driver_does_not_offer():
    need("vkcube")
    packing = ctypes.CDLL(
        compile_c("capture/preload/vulkan/packing.c", "a.so", "-shared", f"-I{ROOT}")
    )

    def unpack(format, pixel):
        out = ctypes.create_string_buffer(4)
        kind = packing.gw_packing_of(format, 0)
        blue_first = packing.gw_unpack(kind, struct.pack("I", pixel), ctypes.c_size_t(1), out) & 1
        return list(out.raw[2::-1] if blue_first else out.raw[:3])

    for format in 37, 43, 51, 57:  # R8G8B8A8 and A8B8G8R8, each plain and sRGB.
        assert unpack(format, 0xFF030201) == [1, 2, 3]
    for level in range(1024):  # A2B10G10R10.
        assert unpack(64, 3 << 30 | 1023 << 10 | level) == [round(level * 255 / 1023), 255, 0]
    # Half floats, and ten bits in HDR10.
    assert packing.gw_packing_of(97, 0) == packing.gw_packing_of(64, 1000104008) == 0


def test_a_fault_is_found_at_its_frame(presents):
    ffmpeg("-i", clip("clean"), "-frames:v", 90, "-pix_fmt", "rgba", "-f", "rawvideo", "film.rgba")
    play = "-m", MODEL, "--headless", "--replay", replay("all.replay", 90), "--", presents, 90
    assert watch(*play, "film", status=0, **VALIDATED) == []
    assert "Validation " not in logged()
    watch(*play, "film", "fault", status=1, **SOFTWARE)
    assert [event["first_frame"] for event in results()["events"]] == [70]


def test_vkcube_is_scored_even_if_a_launcher_unsets_the_preload():
    need("Xvfb", "vkcube")
    game = "env", "-u", "LD_PRELOAD", "vkcube"
    watch(
        "-m",
        MODEL,
        "--headless",
        "--fail-on",
        "never",
        "--seconds",
        1,
        "--",
        *game,
        status=0,
        **SOFTWARE,
    )
    assert all(row["regularity"] for row in scores()) and len(scores()) > 1
    assert "grabbed" not in notes()


def test_a_crash_and_a_game_of_several_processes(presents):
    assert watch(
        "--headless", "--", "sh", "-c", f"{presents} 5 crash | cat", status=1, **SOFTWARE
    ) == [("crash", "the game crashed (Segmentation fault)")]
    # The parent stays, and draws no more. The child's first swaps show that it is alone.
    steps = "--replay", replay("both.replay", 37)
    assert watch("--headless", *steps, "--", presents, 20, "child", status=0, **SOFTWARE) == []
    both = f"{presents} 1000 & {DRAWING}; {presents} 5 small; kill $!; wait"
    watch("--headless", "--", "sh", "-c", both, status=0, **SOFTWARE)
    assert "more than one window" in notes()
