"""How well a text fits the photo itself, after CLIPScore (Hessel et al. 2021)."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nlgkit import Corpus, Metric, Undefined
from nlgkit.eval.metrics.semantic import Semantic
from nlgkit.formats.ids import some
from nlgkit.models import Pretrained
from nlgkit.models.clip import SIGLIP, pixel_vectors, text_vectors
from nlgkit.models.inference import Inference, local_model, short_identity

# `semantic` spreads this many times as widely as SigLIP's cosine, so that each gets an equal say.
# `tests/benchmarks/meaning.py weight` measures it, on photos that nobody rated.
WEIGHT = 2.7


class PhotoMatch(Metric):
    """Cosine between the text and the photo, by SigLIP or a model like it. Extra `neural`."""

    name = "photo-match"
    needs = ("scenes",)
    default = False

    def __init__(self, model: str = SIGLIP, revision: str | None = None) -> None:
        self._model = local_model(model, revision)
        self._photos = Inference[Path](self._model, photo_vectors, "Embedding photos")
        self._texts = Inference[str](self._model, text_vectors, "Embedding texts")

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> list[tuple[float, float]]:
        photos = self._photos(_photos(corpus))
        pairs = zip(texts, self._texts(texts), photos, strict=True)
        return [(100 * float(a @ b) if text.strip() else 0.0, 1.0) for text, a, b in pairs]

    def settings(self, corpus: Corpus) -> dict[str, object]:
        return {"model": short_identity(self._model), "long": "mean"}


class PhotoMatchRef(PhotoMatch):
    """The mean of `semantic` and a weighted `photo-match`. Extra `neural`."""

    name = "photo-match-ref"
    needs = ("scenes", "references")  # type: ignore[assignment]

    def __init__(
        self,
        model: str = SIGLIP,
        revision: str | None = None,
        weight: float = WEIGHT,
        networks: Path | None = None,
    ) -> None:
        super().__init__(model, revision)
        self._weight, self._semantic = weight, Semantic(networks)

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> list[tuple[float, float]]:
        both = super().statistics(texts, corpus), self._semantic.statistics(texts, corpus)
        return [((self._weight * a + b) / 2, 1.0) for (a, _), (b, _) in zip(*both, strict=True)]

    def settings(self, corpus: Corpus) -> dict[str, object]:
        semantic = self._semantic.settings(corpus)["model"]
        return super().settings(corpus) | {"weight": self._weight, "semantic": semantic}


def photo_vectors(model: Pretrained, photos: Sequence[tuple[str, bytes]]) -> Any:
    from nlgkit.frontend.vision.photo import decode_photo

    return pixel_vectors(model, [decode_photo(io.BytesIO(d), name).pixels for name, d in photos])


def _photos(corpus: Corpus) -> list[Path]:
    paths = {item.id: item.scene and item.scene.image for item in corpus.items}
    if not any(paths.values()):
        raise Undefined("it needs photos, and these scenes have none")
    if without := [id for id, path in paths.items() if not path]:
        raise Undefined(f"it needs photos, and there are none for {some(without)}")
    if gone := [str(path) for path in paths.values() if not os.path.isfile(str(path))]:  # noqa: PTH113
        raise Undefined(f"it needs the photos, and cannot find {some(gone)}")
    return [Path(str(paths[item.id])) for item in corpus.items]
