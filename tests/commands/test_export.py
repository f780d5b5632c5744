import json
import sys
from hashlib import sha256
from pathlib import Path

import pytest
from conftest import DEMO_MODEL, ROOT, clip, ffmpeg, glitchwatch, run, scan, scores

pytest.importorskip("onnxruntime")
import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

RELEASED = ROOT / "tests/data/formats_1/arena.gwm"


def description(model):
    with safe_open(model, "numpy") as file:
        return json.loads(file.metadata()["glitchwatch"])


def trained(size):
    options = "--preset", "fast", "--steps", 30, "--color", "--size", size, "--window", 4
    glitchwatch("train", clip("clean"), "-o", "colour.gwm", *options)
    return "colour.gwm"


def with_a_spotter():
    stills = Path("faults/stills")
    stills.mkdir(parents=True)
    blot = "drawbox=100:60:120:120:magenta:fill"
    changed = "drawbox=color=black:t=fill," + blot.replace("magenta", "white")
    for name, look in ("clean", "null"), ("faulty", blot), ("changed", changed):
        ffmpeg("-i", clip("clean"), "-vf", look, "-frames:v", 40, stills / f"{name}.mp4")
    (stills / "faults.txt").write_text("glitchwatch-faults 1\n" + "texture_missing\n" * 40)
    ffmpeg("-i", clip("clean"), "-frames:v", 40, "faults/test/normal/0001.mp4")
    options = "--preset", "fast", "--steps", 30, "--size", "64x48", "--faults", "faults"
    glitchwatch("train", clip("clean"), "-o", "spotter.gwm", *options)
    assert all(description("spotter.gwm")["appearance"]["spotted"] or [False])
    return "spotter.gwm"


def described(size):
    """Other widths and another depth, from a description and random weights alone."""
    about = description(RELEASED)
    random = np.random.default_rng(1)
    layers, weights = [], {}

    def add(name, op, *inputs, **settings):
        layers.append({"name": name, "op": op, "inputs": inputs, **settings})

    def draw(name, *shape):
        weights[name] = random.normal(0, np.prod(shape[1:]) ** -0.5, shape).astype(np.float32)

    def conv(name, source, given, width, kernel, **settings):
        add(name, "convolution", source, width=width, kernel=kernel, **settings)
        draw(f"{name}.weight", width, given, kernel, kernel)
        draw(f"{name}.bias", width)

    conv("half", "planes", 6, 10, 3, stride=2, relu=True)
    conv("eighth", "half", 10, 24, 3, stride=4, relu=True)
    conv("far", "eighth", 24, 24, 3, stride=3)
    add("spread", "upsample", "far", "eighth")
    add("both", "add", "eighth", "spread", relu=True)
    conv("gates", "both", 24, 128, 3)
    add("state", "conv_lstm", "gates", width=32, kernel=3)
    draw("state.recurrent.weight", 128, 32, 3, 3)
    add("head.hidden", "concatenate", "state", "both", "state")
    for name, width in ("head.cells", 1), ("head.family", 11), ("decoder.out", 16):
        conv(name, "head.hidden", 88, width, 1)

    digests = "".join(sha256(weights[name].tobytes()).hexdigest() for name in sorted(weights))
    about |= {"format": 2, "weights_checksum": sha256(digests.encode()).hexdigest()}
    about["network"] = {"architecture": "v1", "window": 3, "layers": layers}
    about["input"]["width"], about["input"]["height"] = map(int, size.split("x"))
    about["training"]["preset"] = "default"
    save_file(weights, "described.gwm", {"glitchwatch": json.dumps(about)})
    return "described.gwm"


def exported(model):
    run(sys.executable, "-B", ROOT / "tools/export/to_onnx.py", model, "onnx")
    return Path("onnx")


def scanned(model, size, pixels):
    """Two seconds of frames, and the regularity that a scan gives them."""
    width, height = size["width"], size["height"]
    shrink = f"trim=1:3,scale={width}:{height},format={pixels}"
    ffmpeg(
        "-i", clip("missing_texture"), "-vf", shrink, "-fps_mode", "passthrough", "frames/%d.png"
    )
    ffmpeg("-i", "frames/%d.png", "-f", "rawvideo", "-pix_fmt", pixels, "frames.raw")
    frames = np.fromfile("frames.raw", np.uint8).reshape(60, height, width, -1).squeeze()
    scan("frames", "-m", model, "--precision", "fp32", status=None)
    wanted = [float(row["regularity"]) for row in scores()]
    assert np.ptp(wanted) > 0.01
    return frames, wanted


@pytest.fixture
def score(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools/export")
    from score import score

    return score


@pytest.mark.parametrize("make", [lambda: RELEASED, lambda: described("56x43")])
def test_an_exported_model_gives_the_scores_of_a_scan(make, score):
    model = make()
    frames, wanted = scanned(model, description(model)["input"], "gray")
    folder = exported(model)
    assert {file.name for file in folder.iterdir()} == {"encoder.onnx", "window.onnx"}
    assert list(score(folder, frames)) == pytest.approx(wanted, abs=1e-4)


@pytest.mark.parametrize("make", [lambda: DEMO_MODEL, lambda: trained("84x52"), with_a_spotter])
def test_an_exported_comparator_gives_the_scores_of_a_scan(make, score):
    model = make()
    frames, wanted = scanned(model, description(model)["appearance"], "rgb24")
    errors = np.abs(np.array(list(score(exported(model), frames))) - wanted)
    # Descriptors are rounded to bytes, and now and then two runtimes round one in different ways.
    assert np.median(errors) < 1e-3
    assert errors.max() < 0.02


def test_an_exported_model_of_format_2_gives_the_scores_of_its_release(score):
    stored = ROOT / "tests/data/formats_2"
    with np.load(stored / "export_scores.npz") as release:
        got = list(score(exported(stored / "game.gwm"), release["frames"]))
        assert got == pytest.approx(release["regularity"], abs=3e-3)


def test_an_exported_appearance_refuses_gray_frames(score):
    size = description(DEMO_MODEL)["appearance"]
    with pytest.raises(ValueError, match="this model takes RGB"):
        next(score(exported(DEMO_MODEL), [np.zeros((size["height"], size["width"]), np.uint8)]))
