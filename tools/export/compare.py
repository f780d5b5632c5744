#!/usr/bin/env python3
"""Time the ConvLSTM under glitchwatch, PyTorch eager, ONNX Runtime and OpenVINO, on one thread.

    compare.py GLITCHWATCH MODEL [fp32|bf16|int8]

All get the same folded weights and encode each frame once. None is timed making input planes. Only
glitchwatch is timed reducing cells to signals. A model's colour network, palette and views are left
out of every figure. For int8, ONNX Runtime's quantiser makes the graphs that it and OpenVINO run,
and PyTorch stays in fp32. OpenVINO's convolutions are oneDNN's.
Needs tools/environments/runtimes.yml.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import onnxruntime
import openvino
import torch
from network import Array, Model, Size, encode, read
from onnxruntime.quantization import QuantType, quantize_static
from to_onnx import export
from torch.nn import functional

# Each takes the planes of a batch, and returns a function that scores it once more.
Runtime = Callable[[Array], Callable[[], Any]]
BATCHES = 1, 8, 32
ROUNDS = 3  # They take turns, and the best of each counts, since a shared machine's speed drifts.
CLIP = Path(__file__).resolve().parents[2] / "examples/demo/clips/clean.mp4"


class Eager:
    FUNCTIONS: dict[str, Callable[..., Any]] = {
        "Relu": torch.relu_,
        "Sigmoid": torch.sigmoid,
        "Tanh": torch.tanh,
        "Add": torch.add,
        "Mul": torch.mul,
        "GlobalAveragePool": lambda x: x.mean((2, 3), keepdim=True),
    }

    def __init__(self, model: Model, precision: str) -> None:
        self.model = model
        self.type = torch.bfloat16 if precision == "bf16" else torch.float32
        self.constants: dict[str, Any] = {}
        self.layer = cache(lambda name: [self.tensor(part) for part in model.folded(name)])

    def tensor(self, values: Array) -> Any:
        tensor = torch.tensor(values, dtype=self.type)
        return tensor.contiguous(memory_format=torch.channels_last) if values.ndim == 4 else tensor

    def constant(self, name: str, values: Array) -> Any:
        if name not in self.constants:
            self.constants[name] = self.tensor(values)
        return self.constants[name]

    def conv(self, x: Any, layer: str, stride: int = 1) -> Any:
        weight, bias = self.layer(layer)
        return functional.conv2d(x, weight, bias, stride, weight.shape[-1] // 2)

    def apply(self, function: str, *inputs: Any) -> Any:
        return self.FUNCTIONS[function](*inputs)

    def enlarge(self, x: Any, given: Size, size: Size) -> Any:
        return functional.interpolate(x, size)

    def join(self, *inputs: Any) -> Any:
        return torch.cat(inputs, 1)

    def quarters(self, x: Any) -> Sequence[Any]:
        return list(x.chunk(4, 1))

    def __call__(self, planes: Array) -> Callable[[], Any]:
        given = self.tensor(planes)
        return sliding(
            self.model,
            lambda: list(encode(self, self.model, given).values()),
            lambda inputs: (
                read(self, self.model, inputs[:-1], inputs[-1])["logits"].float().numpy()
            ),
        )


def sliding(
    model: Model, encoder: Callable[[], Sequence[Any]], reader: Callable[[list[Any]], Any]
) -> Callable[[], Any]:
    window = [encoder()[0] for _ in range(model.window)]

    def step() -> Any:
        gates, features = encoder()
        window[:] = *window[1:], gates
        return reader([*window, features])

    return step


def quantise(model: Model, folder: Path, planes: Array) -> None:
    encoder, reader = (
        onnxruntime.InferenceSession(folder / name) for name in ("encoder.onnx", "window.onnx")
    )
    gates, features = encoder.run(None, {"planes": planes})
    names = [one.name for one in reader.get_inputs()]
    window = dict(zip(names, [*[gates] * model.window, features], strict=True))
    for name, inputs in ("encoder.onnx", {"planes": planes}), ("window.onnx", window):
        samples = SimpleNamespace(get_next=iter([inputs, None]).__next__)
        settings = {"op_types_to_quantize": ["Conv"], "activation_type": QuantType.QUInt8}
        quantize_static(folder / name, folder / name, samples, **settings)


def under_onnxruntime(model: Model, folder: Path) -> Runtime:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    encoder, reader = (
        onnxruntime.InferenceSession(folder / name, options)
        for name in ("encoder.onnx", "window.onnx")
    )
    names = [one.name for one in reader.get_inputs()]
    return lambda planes: sliding(
        model,
        lambda: encoder.run(None, {"planes": planes}),
        lambda inputs: reader.run(None, dict(zip(names, inputs, strict=True)))[0],
    )


def under_openvino(model: Model, folder: Path, precision: str) -> Runtime:
    settings = {
        "INFERENCE_NUM_THREADS": 1,
        "NUM_STREAMS": 1,
        "INFERENCE_PRECISION_HINT": "bf16" if precision == "bf16" else "f32",
    }

    def load(name: str, batch: int) -> Any:
        graph = openvino.Core().read_model(folder / name)
        graph.reshape({one: [batch, *one.partial_shape[1:].to_shape()] for one in graph.inputs})
        return openvino.compile_model(graph, "CPU", settings).create_infer_request()

    def prepare(planes: Array) -> Callable[[], Any]:
        encoder, reader = load("encoder.onnx", len(planes)), load("window.onnx", len(planes))
        return sliding(
            model,
            lambda: encoder.infer([planes], share_inputs=True).to_tuple(),
            lambda inputs: reader.infer(inputs, share_inputs=True, share_outputs=True)[0],
        )

    return prepare


def rate(step: Callable[[], Any], batch: int) -> float:
    times: list[float] = []
    while len(times) < 5 or sum(times) < 0.5:
        start = time.perf_counter()
        step()
        times.append(time.perf_counter() - start)
    return batch / statistics.median(times)


def our_rate(glitchwatch: str, path: str, precision: str, folder: Path) -> float:
    where = "--device", "cpu", "--threads", "1", "--precision", precision
    figures = folder / "bench.json"
    command = [glitchwatch, "bench", "-m", path, *where, "--input", str(CLIP), "--seconds", "0.5"]
    subprocess.run([*command, "--json", figures], check=True, capture_output=True)
    stages = {name: one["value"] for name, one in json.loads(figures.read_text())["stages"].items()}
    print(f"{stages['network_executed']:.0f} GFLOP/s of a peak of {stages['multiply_peak']:.0f}")
    return float(stages["network"])


def main(glitchwatch: str, path: str, precision: str = "fp32") -> None:
    model = Model(Path(path))
    torch.set_num_threads(1)
    shape = max(BATCHES), model.planes, *model.size
    planes = np.random.default_rng(0).normal(0, 0.5, shape).astype(np.float32)
    with tempfile.TemporaryDirectory() as name, torch.inference_mode():
        folder = Path(name)
        export(model, folder)
        if precision == "int8":
            quantise(model, folder, planes)
        runtimes: dict[str, Runtime] = {
            "PyTorch eager": Eager(model, precision),
            "OpenVINO": under_openvino(model, folder, precision),
        }
        if precision != "bf16":  # ONNX Runtime has no bf16 convolution on the CPU.
            runtimes["ONNX Runtime"] = under_onnxruntime(model, folder)
        wanted = Eager(model, "fp32")(planes[:1])()
        tolerance = {"fp32": 1e-3, "bf16": 1, "int8": 4}[precision]
        for runtime in runtimes.values():
            np.testing.assert_allclose(runtime(planes[:1])(), wanted, atol=tolerance)

        steps = {
            (title, batch): runtime(planes[:batch])
            for title, runtime in runtimes.items()
            for batch in BATCHES
        }
        ours, best = 0.0, dict.fromkeys(steps, 0.0)
        for _ in range(ROUNDS):
            ours = max(ours, our_rate(glitchwatch, path, precision, folder))
            best = {key: max(best[key], rate(step, key[1])) for key, step in steps.items()}
    if model.appearance is not None:
        print("The ConvLSTM alone: the colour network, the palette and the views are not timed.")
    print(f"glitchwatch: {ours:.0f} frames a second at any batch size. Its lead:")
    for (title, batch), value in best.items():
        print(f"{title:14} batch {batch:2}: {value:5.0f} ({ours / value:.2f}x)")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
