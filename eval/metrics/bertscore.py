"""BERTScore (Zhang et al. 2020): each token's cosine to its closest in the other text."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal

from nlgkit import Corpus, Metric, ModelError, UsageError
from nlgkit.models import Pretrained
from nlgkit.models.inference import Inference, local_model, short_identity, tokenizing, window

# The layers that the metric's authors chose for each model, on WMT16.
LAYERS = {
    **{"roberta-large": 17, "roberta-base": 10, "roberta-large-mnli": 19, "distilroberta-base": 5},
    **{"bert-base-uncased": 9, "bert-large-uncased": 18, "bert-base-multilingual-cased": 9},
    **{"distilbert-base-uncased": 5, "xlm-roberta-base": 9, "xlm-roberta-large": 17},
    **{"deberta-large-mnli": 18, "deberta-xlarge-mnli": 40, "deberta-v3-xsmall": 10},
}
_PARTS = ("f", "precision", "recall")
# References' vectors are kept up to this many numbers: 600 MB.
_MOST_KEPT = 150_000_000


class BertScore(Metric):
    """F-score of the tokens' vectors against the best reference's: BERTScore. Extra `neural`."""

    name = "bertscore"
    default = False

    def __init__(
        self,
        model: str = "FacebookAI/roberta-large",
        revision: str | None = None,
        layer: int | None = None,
        part: Literal["f", "precision", "recall"] = "f",
        space: bool = True,
    ) -> None:
        self._layer = LAYERS.get(model.rstrip("/").rpartition("/")[2]) if layer is None else layer
        if self._layer is None:
            raise UsageError(f"bertscore: no layer is known for {model}; add the option layer=N")
        self._model, self._part, self._space = local_model(model, revision), part, space
        self._scores = Inference[tuple[str, ...]](
            self._model, _scores, "BERTScore", layer=self._layer, space=space
        )

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> list[tuple[float, float]]:
        groups = [(t, *item.references) for t, item in zip(texts, corpus.items, strict=True)]
        return [(100 * float(row[_PARTS.index(self._part)]), 1.0) for row in self._scores(groups)]

    def settings(self, corpus: Corpus) -> dict[str, object]:
        model = {"model": short_identity(self._model), "layer": self._layer, "part": self._part}
        return {**model, "space": "yes" if self._space else "no", "idf": "no", "rescale": "no"}


def _scores(model: Pretrained, groups: Sequence[Sequence[str]], layer: int, space: bool) -> Any:
    """For each text and its references: F, precision and recall, each at its best reference."""
    import torch

    kept = _kept(model, layer, space)
    texts = [text for group in groups for text in group if text not in kept]
    fresh = _embedded(model, list(dict.fromkeys(texts)), layer, space)
    rows = []
    for text, *references in groups:
        own, *theirs = (fresh.get(each) or kept[each] for each in (text, *references))
        rows.append(torch.stack([_matched(own, other) for other in theirs]).amax(0))
    # A copy, since another thread may be adding to it.
    if sum(vectors.numel() for vectors, _ in kept.copy().values()) < _MOST_KEPT:
        kept |= {each: fresh[each] for group in groups for each in group[1:] if each in fresh}
    return torch.stack(rows)


@lru_cache(maxsize=2)
def _kept(model: Pretrained, layer: int, space: bool) -> dict[str, Any]:
    """References come again with each system."""
    return {}


def _embedded(model: Pretrained, texts: list[str], layer: int, space: bool) -> dict[str, Any]:
    """Each text's unit vectors, and which of them are words and not the model's own marks."""
    import torch

    if not texts:
        return {}
    network, tokenizer = model.load("AutoModel"), model.load("AutoTokenizer")
    if not 0 <= layer <= (depth := network.config.num_hidden_layers):
        raise ModelError(f"{model.identity} has layers 0 to {depth}, and no layer {layer}")
    # RoBERTa spells a word otherwise at the very start of a text than after a space.
    start = " " * (space and network.config.model_type in ("roberta", "gpt2"))
    plain = [text.strip() for text in texts]
    with tokenizing:
        options = {"truncation": True, "max_length": window(model), "return_tensors": "pt"}
        inputs = tokenizer([text and start + text for text in plain], padding=True, **options)
    inputs = inputs.to(model.device)
    states = network(**inputs, output_hidden_states=True).hidden_states[layer].float()
    marks = [n for n in (tokenizer.cls_token_id, tokenizer.sep_token_id) if n is not None]
    is_word = ~torch.isin(inputs.input_ids, torch.tensor(marks, device=model.device))
    vectors = torch.nn.functional.normalize(states, dim=-1)
    rows = zip(texts, vectors, is_word, inputs.attention_mask.bool(), strict=True)
    return {text: (own[used].cpu(), words[used].cpu()) for text, own, words, used in rows}


def _matched(own: Any, other: Any) -> Any:
    import torch

    cosines = own[0] @ other[0].T
    precision, recall = cosines.amax(1)[own[1]].mean(), cosines.amax(0)[other[1]].mean()
    scores = torch.stack([2 * precision * recall / (precision + recall), precision, recall])
    return torch.zeros(3) if scores.isnan().any() else scores  # one of the two is empty
