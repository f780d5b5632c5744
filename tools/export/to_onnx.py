#!/usr/bin/env python3
"""Write a model as ONNX: encoder.onnx runs once for each frame, window.onnx for each window.

    to_onnx.py MODEL OUT_DIR

A model with an Appearance also gets colour.onnx, heads.onnx, and appearance.npz with its views.
score.py shows how to feed them. Needs numpy, onnx and safetensors.
"""

import io
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from network import (
    COLOUR_PLANES,
    Appearance,
    Model,
    Size,
    encode,
    read,
    read_colour,
    read_heads,
    read_spotter,
)
from numpy.typing import NDArray
from onnx import helper, numpy_helper


def write(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    partial.replace(path)


class Graph:
    """Operations on the names of an ONNX graph's values."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, onnx.TensorProto] = {}
        self.inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, *shape: int) -> str:
        self.inputs.append(
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", *shape])
        )
        return name

    def node(
        self, function: str, inputs: Sequence[str], count: int = 1, **attributes: Any
    ) -> list[str]:
        outputs = [f"{function}_{len(self.nodes)}_{i}" for i in range(count)]
        self.nodes.append(helper.make_node(function, inputs, outputs, **attributes))
        return outputs

    def constant(self, name: str, values: NDArray[Any]) -> str:
        self.constants[name] = numpy_helper.from_array(np.ascontiguousarray(values), name)
        return name

    def conv(self, x: str, layer: str, stride: int = 1) -> str:
        weight, bias = self.model.folded(layer)
        inputs = [x, self.constant(f"{layer}.weight", weight), self.constant(f"{layer}.bias", bias)]
        return self.node("Conv", inputs, strides=[stride] * 2, pads=[weight.shape[-1] // 2] * 4)[0]

    def apply(self, function: str, *inputs: str) -> str:
        return self.node(function, inputs)[0]

    def enlarge(self, x: str, given: Size, size: Size) -> str:
        if size != (2 * given[0], 2 * given[1]):  # Runtimes round other scales in different ways.
            for axis, (before, after) in enumerate(zip(given, size, strict=True), 2):
                picks = self.constant(f"picks_{before}_{after}", np.arange(after) * before // after)
                x = self.node("Gather", [x, picks], axis=axis)[0]
            return x
        scales = self.constant("scales", np.array([1, 1, 2, 2], np.float32))
        modes = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
        return self.node("Resize", [x, "", scales], 1, **modes)[0]

    def join(self, *inputs: str) -> str:
        return self.node("Concat", inputs, axis=1)[0]

    def quarters(self, x: str) -> Sequence[str]:
        return self.node("Split", [x], 4, axis=1)

    def save(self, outputs: dict[str, str], size: Size, path: Path) -> None:
        self.nodes += [
            helper.make_node("Identity", [value], [name]) for name, value in outputs.items()
        ]
        results = [
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", None, *size])
            for name in outputs
        ]
        graph = helper.make_graph(
            self.nodes, path.stem, self.inputs, results, list(self.constants.values())
        )
        built = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        about = {
            key: self.model.about[key] for key in ("format", "network", "input", "calibration")
        }
        if self.model.appearance is not None:
            about["appearance"] = self.model.appearance.about
            about["gray_calibration"] = self.model.about["gray_calibration"]
        helper.set_model_props(built, {"glitchwatch": json.dumps(about)})
        onnx.checker.check_model(built)
        write(path, built.SerializeToString())


def export_appearance(model: Model, appearance: Appearance, folder: Path) -> None:
    graph = Graph(model)
    planes = graph.input("planes", COLOUR_PLANES, *appearance.blocks)
    graph.save(read_colour(graph, model, planes), appearance.patches, folder / "colour.onnx")
    if appearance.head_shares:
        graph = Graph(model)
        comparison = graph.input(
            "comparison", appearance.arrays["input_scales"].shape[1], *appearance.patches
        )
        graph.save(read_heads(graph, model, comparison), appearance.patches, folder / "heads.onnx")
    if appearance.spotted:
        graph = Graph(model)
        planes = graph.input("planes", COLOUR_PLANES, *appearance.blocks)
        graph.save(read_spotter(graph, model, planes), appearance.patches, folder / "spotter.onnx")
    arrays = io.BytesIO()
    np.savez(arrays, **appearance.arrays)
    write(folder / "appearance.npz", arrays.getvalue())


def export(model: Model, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if model.appearance is not None:
        export_appearance(model, model.appearance, folder)

    graph = Graph(model)
    graph.save(
        encode(graph, model, graph.input("planes", model.planes, *model.size)),
        model.cells,
        folder / "encoder.onnx",
    )

    graph = Graph(model)
    gate_count, feature_count = model.weights[f"{model.gates}.weight"].shape[:2]
    gates = [graph.input(f"gates_{i}", gate_count, *model.cells) for i in range(model.window)]
    graph.save(
        read(graph, model, gates, graph.input("features", feature_count, *model.cells)),
        model.cells,
        folder / "window.onnx",
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    export(Model(Path(sys.argv[1])), Path(sys.argv[2]))
