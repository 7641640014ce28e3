"""Whether one text follows from another, by any model that was trained to say so."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nlgkit.errors import ModelError
from nlgkit.models.inference import tokenizing, window
from nlgkit.models.pretrained import Pretrained


def probabilities(model: Pretrained, pairs: Sequence[tuple[str, str]], label: str | None) -> Any:
    """For each pair: that the first entails the second, and that it contradicts it."""
    import torch

    entailed, contradicted = _columns(model, label)
    network = model.load("AutoModelForSequenceClassification")
    firsts, seconds = map(list, zip(*pairs, strict=True))
    with tokenizing:
        options = {"truncation": True, "max_length": window(model), "return_tensors": "pt"}
        inputs = model.load("AutoTokenizer")(firsts, seconds, padding=True, **options)
    found = network(**inputs.to(model.device)).logits.float().softmax(-1)
    return torch.stack([found[:, entailed].sum(-1), found[:, contradicted].sum(-1)], dim=1)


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
