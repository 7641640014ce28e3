"""transformers' own outputs for the tensors in a file. Runs in the peers' environment.

python peer_outputs.py INPUTS.npz DETR.safetensors DINO_REVISION OUTPUTS.npz
"""

import re
import sys

import numpy as np
import torch
import transformers
from safetensors.torch import load_file

# The checkpoint names its backbone as timm does, and timm needs torchvision. transformers has the
# same ResNet-50 under other names.
RENAMES = [
    (r"conv_encoder\.model\.conv1", "model.embedder.embedder.convolution"),
    (r"conv_encoder\.model\.bn1", "model.embedder.embedder.normalization"),
    (r"conv_encoder\.model\.layer(\d)", lambda m: f"model.encoder.stages.{int(m[1]) - 1}.layers"),
    (r"\.conv(\d)\.", lambda m: f".layer.{int(m[1]) - 1}.convolution."),
    (r"\.bn(\d)\.", lambda m: f".layer.{int(m[1]) - 1}.normalization."),
    (r"downsample\.0", "shortcut.convolution"),
    (r"downsample\.1", "shortcut.normalization"),
    (r"out_proj", "o_proj"),
    (r"\.fc(\d)", r".mlp.fc\1"),
]


def detr(path):
    backbone = transformers.ResNetConfig(out_features=["stage4"])
    config = transformers.DetrConfig(backbone_config=backbone, num_labels=91)
    model = transformers.DetrForObjectDetection(config).eval()
    weights = {}
    for name, weight in load_file(path).items():
        for pattern, replacement in RENAMES:
            name = re.sub(pattern, replacement, name)
        if not name.endswith("num_batches_tracked"):
            weights[name] = weight
    model.load_state_dict(weights)
    return model


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    inputs = np.load(sys.argv[1])
    found = detr(sys.argv[2])(pixel_values=torch.from_numpy(inputs["detr"]))
    dino = transformers.Dinov2Model.from_pretrained("facebook/dinov2-small", revision=sys.argv[3])
    tokens = dino(pixel_values=torch.from_numpy(inputs["dino"])).last_hidden_state
    np.savez(sys.argv[4], scores=found.logits.softmax(-1), boxes=found.pred_boxes, tokens=tokens)
