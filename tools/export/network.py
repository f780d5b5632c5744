"""A model file, and its default network written once for any library of tensor operations."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

Array = NDArray[np.float32]
T = TypeVar("T")
MODEL_FORMAT = 1
CELL = 8
BATCH_NORM_EPSILON = 1e-5


class Model:
    def __init__(self, path: Path) -> None:
        try:
            with safe_open(path, "numpy") as file:  # type: ignore[no-untyped-call, unused-ignore]
                self.about: dict[str, Any] = json.loads(file.metadata()["glitchwatch"])
                self.weights: dict[str, Array] = {
                    name: file.get_tensor(name) for name in file.keys()
                }
        except (OSError, SafetensorError, KeyError, TypeError) as error:
            raise SystemExit(f"error: {path}: is not a readable model ({error})") from None
        if self.about["format"] > MODEL_FORMAT:
            raise SystemExit(f"error: {path}: needs a newer exporter")
        if self.about["kind"] != "model" or self.about["network"]["preset"] != "default":
            raise SystemExit(f"error: {path}: only a model of the default preset can be exported")
        self.window: int = self.about["network"]["window"]
        self.size: tuple[int, int] = self.about["input"]["height"], self.about["input"]["width"]
        self.cells = -(-self.size[0] // CELL), -(-self.size[1] // CELL)
        self.planes = self.weights["encoder.half.weight"].shape[1]

    def folded(self, name: str) -> tuple[Array, Array]:
        """A layer's weight and bias, with its batch normalisation in them."""
        weight = self.weights[f"{name}.weight"]
        if f"{name}.variance" not in self.weights:
            return weight, self.weights.get(f"{name}.bias", np.zeros(len(weight), np.float32))
        scale, shift, mean, variance = (
            self.weights[f"{name}.{part}"] for part in ("scale", "shift", "mean", "variance")
        )
        gain = scale / np.sqrt(variance + BATCH_NORM_EPSILON)
        return weight * gain[:, None, None, None], shift - mean * gain


class Operations(Protocol[T]):
    """Every tensor is [batch, channels, rows, columns]."""

    def conv(self, x: T, layer: str, stride: int = 1) -> T: ...
    def constant(self, name: str, values: Array) -> T: ...
    def apply(self, function: str, *inputs: T) -> T:
        """Relu, Sigmoid, Tanh, Add, Mul or GlobalAveragePool."""

    def enlarge(self, x: T, size: tuple[int, int]) -> T: ...
    def join(self, a: T, b: T) -> T: ...
    def quarters(self, x: T) -> Sequence[T]: ...


def block(ops: Operations[T], x: T, layer: str, stride: int = 1) -> T:
    return ops.apply("Relu", ops.conv(x, layer, stride))


def encode(ops: Operations[T], model: Model, planes: T) -> dict[str, T]:
    """Runs once for each frame."""
    x = planes
    for layer in "half", "quarter", "eighth":
        x = block(ops, x, f"encoder.{layer}", 2)
    x = ops.apply(
        "Add", x, ops.constant("place", model.weights["encoder.place"].transpose(0, 3, 1, 2))
    )
    local = ops.apply("Add", x, block(ops, x, "encoder.local"))
    wide = block(ops, block(ops, local, "context.down", 2), "context.wide")
    whole = ops.conv(ops.apply("GlobalAveragePool", wide), "context.whole")
    context = block(ops, ops.apply("Add", wide, whole), "context.up")
    features = block(
        ops, ops.apply("Add", local, ops.enlarge(context, model.cells)), "encoder.merge"
    )
    return {"gates": ops.conv(features, "lstm.input"), "features": features}


def read(ops: Operations[T], gates: Sequence[T], features: T) -> dict[str, T]:
    """Runs once for each window: each frame's gates, oldest first, and the last one's features."""
    state: tuple[T, T] | None = None
    for sums in gates:
        if state is not None:
            sums = ops.apply("Add", sums, ops.conv(state[1], "lstm.recurrent"))
        entering, keeping, showing, candidate = ops.quarters(sums)
        cell = ops.apply("Mul", ops.apply("Sigmoid", entering), ops.apply("Tanh", candidate))
        if state is not None:
            cell = ops.apply("Add", cell, ops.apply("Mul", ops.apply("Sigmoid", keeping), state[0]))
        state = cell, ops.apply("Mul", ops.apply("Sigmoid", showing), ops.apply("Tanh", cell))
    assert state is not None
    head = block(ops, ops.join(features, state[1]), "head.hidden")
    return {
        "logits": ops.conv(head, "head.cells"),
        "families": ops.conv(head, "head.family"),
        "rebuilt": ops.conv(block(ops, state[1], "decoder.hidden"), "decoder.out"),
    }
