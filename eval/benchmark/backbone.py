"""DINOv2's view of each patch, from three of its layers."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import Dinov2Model

from benchmark.stage import Picture

NAME, COMMIT = "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056"
LAYERS = 2, 5, 8
BATCH = 4
MEAN, SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's, as it was trained with.


class Backbone:
    def __init__(self, folder: Path | None) -> None:
        model = Dinov2Model.from_pretrained(folder or NAME, revision=COMMIT).eval()
        del model.encoder.layer[max(LAYERS) :]
        weights = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
        self.model = torch.ao.quantization.quantize_dynamic(model, weights)

    def __call__(self, frames: Picture) -> NDArray[np.float32]:
        """[frames, height, width, 3] to [frames, layers, patches, 384]."""
        found = []
        with torch.inference_mode():
            for batch in torch.tensor(frames).split(BATCH):
                pixels = (batch / 255 - torch.tensor(MEAN)) / torch.tensor(SPREAD)
                tokens, layers = self.model.embeddings(pixels.permute(0, 3, 1, 2)), []
                for number, layer in enumerate(self.model.encoder.layer, 1):
                    tokens = layer(tokens)
                    if number in LAYERS:
                        layers.append(torch.nn.functional.layer_norm(tokens[:, 1:], [384]))
                found.append(torch.stack(layers, 1))
        return np.asarray(torch.cat(found))
