"""Whether one text follows from another, by any model that was trained to say so."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache
from typing import Any

from nlgkit.errors import ModelError
from nlgkit.models.inference import tokenizing, window
from nlgkit.models.pretrained import Pretrained

# Batches whose lengths differ by less than this use the same narrowed copy of the network.
_STEP = 8


def probabilities(model: Pretrained, pairs: Sequence[tuple[str, str]], label: str | None) -> Any:
    """For each pair: that the first entails the second, and that it contradicts it."""
    import torch

    entailed, contradicted = _columns(model, label)
    network = model.load("AutoModelForSequenceClassification")
    firsts, seconds = map(list, zip(*pairs, strict=True))
    with tokenizing:
        options = {"truncation": True, "max_length": window(model), "return_tensors": "pt"}
        inputs = model.load("AutoTokenizer")(firsts, seconds, padding=True, **options)
    network = _narrowed(network, -(-inputs.input_ids.shape[1] // _STEP) * _STEP)
    found = network(**inputs.to(model.device)).logits.float().softmax(-1)
    return torch.stack([found[:, entailed].sum(-1), found[:, contradicted].sum(-1)], dim=1)


@lru_cache(maxsize=64)
def _narrowed(network: Any, span: int) -> Any:
    """DeBERTa scores each token against 512 distances, which is over a third of its time.

    A batch of `span` tokens has only twice that many, so this copy leaves out the others. It
    shares the weights, and is used only if it gives the same result.
    """
    import torch

    encoder = getattr(getattr(network, "deberta", None), "encoder", None)
    if encoder is None or span >= (middle := getattr(encoder, "position_buckets", 0)):
        return network
    with suppress(AttributeError, IndexError, RuntimeError):  # transformers has changed its parts
        narrow = deepcopy(network, {id(weight): weight for weight in network.parameters()})
        near = encoder.rel_embeddings.weight[middle - span : middle + span]
        narrow.deberta.encoder.rel_embeddings = torch.nn.Embedding.from_pretrained(near)
        for layer in narrow.deberta.encoder.layer:
            layer.attention.self.pos_ebd_size = span
        narrow.deberta.encoder.layer[-1].attention.register_forward_hook(_first_token)
        probe = torch.arange(span, device=network.device)[None] % network.config.vocab_size
        if torch.allclose(narrow(probe).logits, network(probe).logits, atol=1e-4):
            return narrow
    return network


def _first_token(layer: Any, inputs: Any, outputs: Any) -> Any:
    """The classifier reads no other, so the last layer need not finish them."""
    return outputs[0][:, :1], *outputs[1:]


def _columns(model: Pretrained, label: str | None) -> tuple[list[int], list[int]]:
    """Models order their labels differently, and some have only two."""
    names = {int(n): str(name).lower() for n, name in model.load("AutoConfig").id2label.items()}
    starts = ("entail", "support", "consistent")
    entailed = [
        n
        for n, name in names.items()
        if (name == label.lower() if label else name.startswith(starts))
    ]
    if len(entailed) != 1 or len(names) < 2:
        raise ModelError(
            f"{model.identity} has the labels {', '.join(names.values())}, and none is "
            f"{label or 'entailment'}. If it is an entailment model, say which with label=NAME"
        )
    return entailed, [n for n, name in names.items() if name.startswith(("contradict", "refute"))]
