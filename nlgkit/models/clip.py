"""Photos and texts as vectors of one space, by SigLIP or any model that is built as CLIP is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nlgkit.errors import ModelError
from nlgkit.models.inference import tokenizing
from nlgkit.models.pretrained import Pretrained

SIGLIP = "google/siglip-base-patch16-224"
# What SigLIP reads, and a bound for models that state none.
_USUAL_TOKENS = 64


def pixel_vectors(model: Pretrained, pictures: Sequence[Any]) -> Any:
    from PIL import Image

    network, images = _network(model), list(map(Image.fromarray, pictures))
    inputs = model.load("AutoImageProcessor")(images=images, return_tensors="pt")
    return _unit(network.get_image_features(**inputs.to(model.device, network.dtype)))


def text_vectors(model: Pretrained, texts: Sequence[str]) -> Any:
    """A text that is longer than the model reads is the mean of its pieces."""
    import torch

    network, tokenizer = _network(model), model.load("AutoTokenizer")
    room = getattr(network.config.text_config, "max_position_embeddings", _USUAL_TOKENS)
    # SigLIP learnt on lower-case text, padded to its full length. CLIP minds neither.
    options = {"padding": "max_length", "max_length": room, "truncation": True}
    with tokenizing:
        pieces = [_pieces(text.lower().split(), tokenizer, room) for text in texts]
        inputs = tokenizer([p for own in pieces for p in own], return_tensors="pt", **options)
    vectors = _unit(network.get_text_features(**inputs.to(model.device)))
    return _unit(torch.stack([own.mean(0) for own in vectors.split(list(map(len, pieces)))]))


def _network(model: Pretrained) -> Any:
    network = model.load("AutoModel")
    if not all(hasattr(network, f"get_{side}_features") for side in ("image", "text")):
        raise ModelError(
            f"{model.identity} is a {type(network).__name__}, which does not embed both photos "
            "and texts; name a model such as SigLIP or CLIP"
        )
    return network


def _pieces(words: list[str], tokenizer: Any, room: int) -> list[str]:
    """Halved, at the end of a sentence if one is near, until each piece fits."""
    text = " ".join(words)
    if len(words) < 2 or (len(words) < room and len(tokenizer(text).input_ids) <= room):
        return [text]
    middle = len(words) // 2
    ends = [at for at in range(middle // 2 + 1, middle * 3 // 2 + 1) if words[at - 1][-1] in ".!?"]
    cut = min(ends, key=lambda at: abs(at - middle), default=middle)
    return _pieces(words[:cut], tokenizer, room) + _pieces(words[cut:], tokenizer, room)


def _unit(features: Any) -> Any:
    vectors = getattr(features, "pooler_output", features).float()
    return vectors / vectors.norm(dim=-1, keepdim=True)
