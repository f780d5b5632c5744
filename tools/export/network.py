"""A model file, and a walk over its layers for any library of tensor operations."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

Array = NDArray[np.float32]
T = TypeVar("T")
Size = tuple[int, int]
MODEL_FORMAT = 3
CELL = 8
PATCH = 16
COLOUR_BLOCK = 4
COLOUR_PLANES = 24
FEATURE_LENGTH = 32
KEY_LENGTH, DESCRIPTOR_LENGTH, SUMMARY_LENGTH = 384, 128, 11
DETECTORS = ("motion", 1), ("comparator", 1)
BATCH_NORM_EPSILON = 1e-5


@dataclass
class Layer:
    """As docs/formats.md describes it."""

    name: str
    op: str
    inputs: list[str]
    width: int = 0
    kernel: int = 1
    stride: int = 1
    norm: str = "none"
    relu: bool = False
    fp32: bool = False
    first_bias: float = 0


def parse_layers(path: Path, layers: list[dict[str, Any]]) -> list[Layer]:
    try:
        return [Layer(**layer) for layer in layers]
    except TypeError as error:
        raise SystemExit(f"error: {path}: needs a newer exporter ({error})") from None


class Appearance:
    """What a model knows of how its game looks, less what only events need."""

    def __init__(self, path: Path, about: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> None:
        self.about = {key: about[key] for key in ("width", "height", "step", "layers")}
        self.layers = parse_layers(path, about["layers"])
        self.blocks: Size = about["height"] // COLOUR_BLOCK, about["width"] // COLOUR_BLOCK
        self.patches: Size = about["height"] // PATCH, about["width"] // PATCH
        # Format 2 has no heads.
        self.head_shares: list[float] = about.get("head_shares", [])
        self.head_layers = parse_layers(path, about.get("head_layers", []))
        self.spotted: list[int] = about.get("spotted", [])
        self.spotter_layers = parse_layers(path, about.get("spotter_layers", []))
        try:
            self.arrays = self.read_arrays(arrays)
        except (KeyError, ValueError):
            raise SystemExit(f"error: {path}: its memory of the game's look is damaged") from None

    def read_arrays(self, stored: dict[str, NDArray[Any]]) -> dict[str, Any]:
        """What appearance.npz holds."""

        def levels(name: str, *shape: int) -> NDArray[np.int8]:
            return stored[f"appearance.{name}"].view(np.int8).reshape(-1, *shape)

        palette = stored["appearance.palette"].reshape(16, 16, 16) != 0
        if not self.head_shares:
            return {
                "format": 1,
                "palette": palette,
                "views": levels("features", *self.patches, FEATURE_LENGTH),
            }
        fitted = "fixed_detail", "whitening", "usual", "shift_whitening", "input_scales"
        return {name: stored[f"views.{name}"] for name in fitted} | {
            "format": 2,
            "spotted": np.array(self.spotted, bool),
            "palette": palette,
            "keys": levels("keys", KEY_LENGTH),
            "descriptors": levels("descriptors", *self.patches, DESCRIPTOR_LENGTH),
            "summaries": levels("summaries", *self.patches, SUMMARY_LENGTH),
        }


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
        if self.about["kind"] != "model":
            raise SystemExit(f"error: {path}: is not a finished model")
        detector = self.about.get("detector")
        if detector and (detector["name"], detector["version"]) not in DETECTORS:
            raise SystemExit(f"error: {path}: needs a newer exporter")
        network, given = self.about["network"], self.about["input"]
        if self.about["format"] == 1 and network["preset"] == "default":
            # It stored no layers. A test holds this copy of them to the program's own.
            layers = Path(__file__).with_name("format_1_layers.json").read_text()
            network |= {"architecture": "v1", "layers": json.loads(layers)}
        if network.get("architecture") != "v1":
            raise SystemExit(f"error: {path}: only a model of the v1 architecture can be exported")
        network.setdefault("preset", self.about["training"].get("preset"))
        self.window: int = network["window"]
        self.size: Size = given["height"], given["width"]
        self.cells = -(-self.size[0] // CELL), -(-self.size[1] // CELL)
        self.planes = 6 if given["channels"] == 1 else 8

        appearance = self.about.get("appearance")
        self.appearance = Appearance(path, appearance, self.weights) if appearance else None

        described = parse_layers(path, network["layers"])
        split = [layer.op for layer in described].index("conv_lstm")
        self.encoder, self.lstm, self.reader = (
            described[:split],
            described[split],
            described[split + 1 :],
        )
        self.gates = self.lstm.inputs[0]
        (self.features,) = next(layer.inputs for layer in self.encoder if layer.name == self.gates)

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

    def enlarge(self, x: T, given: Size, size: Size) -> T: ...
    def join(self, *inputs: T) -> T: ...
    def quarters(self, x: T) -> Sequence[T]: ...


def walk(
    ops: Operations[T], model: Model, layers: Sequence[Layer], given: dict[str, T], size: Size
) -> dict[str, T]:
    """Each layer's result by its name. All that is given has that size."""
    maps = dict(given)
    sizes = dict.fromkeys(given, size)
    for layer in layers:
        inputs = [maps[name] for name in layer.inputs]
        rows, columns = sizes[layer.inputs[0]]
        match layer.op:
            case "convolution" if layer.norm in ("none", "batch"):
                result = ops.conv(inputs[0], layer.name, layer.stride)
                rows, columns = -(-rows // layer.stride), -(-columns // layer.stride)
            case "add":
                result = ops.apply("Add", *inputs)
            case "concatenate":
                result = ops.join(*inputs)
            case "mean":
                result, rows, columns = ops.apply("GlobalAveragePool", *inputs), 1, 1
            case "upsample":
                result = ops.enlarge(inputs[0], (rows, columns), sizes[layer.inputs[1]])
                rows, columns = sizes[layer.inputs[1]]
            case "place_offset":
                offset = model.weights[layer.name].transpose(0, 3, 1, 2)
                result = ops.apply("Add", inputs[0], ops.constant(layer.name, offset))
            case _:
                raise SystemExit(f"error: the layer {layer.name!r} cannot be exported")
        maps[layer.name] = ops.apply("Relu", result) if layer.relu else result
        sizes[layer.name] = rows, columns
    return maps


def encode(ops: Operations[T], model: Model, planes: T) -> dict[str, T]:
    """Runs once for each frame."""
    maps = walk(ops, model, model.encoder, {"planes": planes}, model.size)
    return {"gates": maps[model.gates], "features": maps[model.features]}


def read_colour(ops: Operations[T], model: Model, planes: T) -> dict[str, T]:
    """Runs on every `step`th frame of a model with an Appearance."""
    appearance = model.appearance
    assert appearance is not None
    maps = walk(ops, model, appearance.layers, {"colour.planes": planes}, appearance.blocks)
    names = {"features": "features", "verdicts": "verdicts", "hidden": "head"}
    return {output: maps[f"colour.{layer}"] for output, layer in names.items()}


def read_spotter(ops: Operations[T], model: Model, planes: T) -> dict[str, T]:
    appearance = model.appearance
    assert appearance is not None
    maps = walk(ops, model, appearance.spotter_layers, {"colour.planes": planes}, appearance.blocks)
    return {"log_odds": maps["spotter.faults"]}


def read_heads(ops: Operations[T], model: Model, comparison: T) -> dict[str, T]:
    """The log-odds of a fault in each patch, to which each head adds its share, and the first
    head's of an unknown place and of another game."""
    appearance = model.appearance
    assert appearance is not None
    total = ops.constant("no_odds", np.zeros(1, np.float32))
    maps: dict[str, T] = {}
    for number, share in enumerate(appearance.head_shares):
        first, own = "comparator.0.", f"comparator.{number}."
        layers = [
            replace(
                layer,
                name=layer.name.replace(first, own),
                inputs=[name.replace(first, own) for name in layer.inputs],
            )
            for layer in appearance.head_layers
        ]
        maps |= walk(ops, model, layers, {"comparison": comparison}, appearance.patches)
        weight = ops.constant(f"{own}share", np.array([share], np.float32))
        total = ops.apply("Add", total, ops.apply("Mul", maps[f"{own}faults"], weight))
    place = ops.enlarge(maps["comparator.0.place"], (1, 1), appearance.patches)
    return {"log_odds": total, "place": place}


def read(ops: Operations[T], model: Model, gates: Sequence[T], features: T) -> dict[str, T]:
    """Runs once for each window: each frame's gates, oldest first, and the last one's features."""
    state: tuple[T, T] | None = None
    for sums in gates:
        if state is not None:
            sums = ops.apply("Add", sums, ops.conv(state[1], f"{model.lstm.name}.recurrent"))
        entering, keeping, showing, candidate = ops.quarters(sums)
        cell = ops.apply("Mul", ops.apply("Sigmoid", entering), ops.apply("Tanh", candidate))
        if state is not None:
            cell = ops.apply("Add", cell, ops.apply("Mul", ops.apply("Sigmoid", keeping), state[0]))
        state = cell, ops.apply("Mul", ops.apply("Sigmoid", showing), ops.apply("Tanh", cell))
    assert state is not None
    given = {model.features: features, model.lstm.name: state[1]}
    maps = walk(ops, model, model.reader, given, model.cells)
    return {
        "logits": maps["head.cells"],
        "families": maps["head.family"],
        "rebuilt": maps["decoder.out"],
    }
