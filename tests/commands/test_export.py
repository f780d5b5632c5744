import sys
from pathlib import Path

import pytest
from conftest import MODEL, ROOT, clip, ffmpeg, glitchwatch, run, scan, scores

pytest.importorskip("onnxruntime")
import numpy as np


@pytest.mark.parametrize("width, height, pixels", [(128, 96, "gray"), (84, 52, "rgb24")])
def test_an_exported_model_gives_the_scores_of_a_scan(width, height, pixels, monkeypatch):
    model = MODEL
    if pixels != "gray":
        model = "colour.gwm"
        glitchwatch(
            "train",
            clip("clean"),
            "-o",
            model,
            "--steps",
            30,
            "--color",
            "--size",
            f"{width}x{height}",
            "--window",
            4,
        )
    shrink = f"trim=1:3,scale={width}:{height},format={pixels}"
    ffmpeg(
        "-i", clip("missing_texture"), "-vf", shrink, "-fps_mode", "passthrough", "frames/%d.png"
    )
    ffmpeg("-i", "frames/%d.png", "-f", "rawvideo", "-pix_fmt", pixels, "frames.raw")
    frames = np.fromfile("frames.raw", np.uint8).reshape(60, height, width, -1).squeeze()
    scan("frames", "-m", model, "--precision", "fp32", status=None)

    run(sys.executable, "-B", ROOT / "tools/export/to_onnx.py", model, "onnx")
    monkeypatch.syspath_prepend(ROOT / "tools/export")
    from score import score

    wanted = [float(row["regularity"]) for row in scores()]
    assert np.ptp(wanted) > 0.01
    assert list(score(Path("onnx"), frames)) == pytest.approx(wanted, abs=1e-4)
