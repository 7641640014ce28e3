"""The concepts' image potentials: DINOv2's view of a region, mapped into a teacher's space.

A ridge regression learnt the map from unlabelled photos. There, a concept is the vector of a text.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nlgkit.english import NOUNS
from nlgkit.english.concepts import CONCEPT_KINDS, Concept, ConceptKind
from nlgkit.errors import InputError
from nlgkit.formats.text import PathLike
from nlgkit.frontend.concepts import Words
from nlgkit.frontend.evidence import area
from nlgkit.frontend.model_files import Arrays, Layout, load_arrays
from nlgkit.frontend.vision.dino import FEATURES, Features
from nlgkit.frontend.vision.grid import Floats, Span, centrality, cover, grown, unit
from nlgkit.frontend.vision.things import unit_rows

MARGIN = 0.15  # of its sides, round a box: what a thing does shows in what it touches
VIEW = 3 * FEATURES
#: What a concept's logit is a weighted sum of.
CUES = ("likeness", "usual likeness", "spread", "context", "frequency", "bias")
# Cosines in the teacher's space differ in their second decimal.
_SCALE = 100
# A word that the user asked for, and no caption has, counts as one in this many of its group's.
_ASKED_FOR = {"setting": 500, "noun": 500, "garment": 200, "subtype": 20, "action": 30, "verb": 5}

#: The concepts that are rivals at one node: their kind, and the nouns that they are said of.
Rivals = tuple[ConceptKind, str, str]

_LAYOUT: Layout = {
    "words": (),
    "teacher_words": (),
    "mean": (VIEW,),
    "weights": (VIEW, "axes"),
    "centre": ("teacher",),
    "basis": ("teacher", "axes"),
    "spread": ("axes",),
    "texts": ("texts", "axes"),
    "offsets": ("texts",),
    "calibration": (len(CONCEPT_KINDS), len(CUES)),
}


def widened(span: Span) -> Span:
    x0, y0, x1, y1 = grown(span, MARGIN)
    return max(x0, 0), max(y0, 0), min(x1, 1), min(y1, 1)


def views(features: Features, spans: Sequence[Span]) -> Floats:
    """For each span: its middle patches, those round it, and the whole photo by its share."""
    grid, whole = features.grid, unit(features.whole)
    middles = [cover(span, grid.shape) * centrality(span, grid.shape) for span in spans]
    rounds = [cover(widened(span), grid.shape) for span in spans]
    patches = grid.reshape(-1, FEATURES)
    pooled = unit_rows(np.reshape([*middles, *rounds], (-1, len(patches))) @ patches)
    shares = np.sqrt([area(widened(span)) for span in spans], dtype=np.float32)
    return np.hstack([*np.split(pooled, 2), np.outer(shares, whole)])


@dataclass(frozen=True, eq=False)
class Student:
    """`texts` has a row for each of the vocabulary's nouns, and then for each concept."""

    words: Words
    teacher: str
    mean: Floats
    weights: Floats
    centre: Floats  # of the teacher's vectors of photos
    basis: Floats  # their principal axes
    spread: Floats  # their deviation along each
    texts: Floats  # on those axes
    offsets: Floats  # each text's likeness to the centre
    calibration: Floats  # the weights of `CUES`, for each kind

    @classmethod
    def load(cls, path: PathLike | None) -> Student:
        arrays = dict(load_arrays(path, "concepts", _LAYOUT))
        words = Words.of(arrays, path)
        if len(arrays["texts"]) != len(NOUNS) + len(words.uses):
            raise InputError("is not a model written by `nlgkit train concepts`", path)
        numbers = (arrays[field.name] for field in fields(cls)[2:])
        return cls(words, str(arrays["teacher_words"]), *numbers)

    def arrays(self) -> Arrays:
        numbers = {field.name: getattr(self, field.name) for field in fields(self)[2:]}
        halves = {name: numbers[name].astype(np.float16) for name in ("weights", "basis", "texts")}
        return {**self.words.arrays(), "teacher_words": np.array(self.teacher), **numbers, **halves}

    def project(self, seen: Floats) -> Floats:
        """From `views`, to the teacher's axes."""
        return (seen - self.mean) @ self.weights

    def rivals(self, key: Rivals) -> list[str]:
        return self._groups.get(key, ([], None))[0]

    def likeness(self, vectors: Floats, nouns: Sequence[str]) -> Floats:
        """[vectors, nouns]. Some texts are like every photo, and half of that is taken off."""
        rows = [self._rows[noun] for noun in nouns]
        return _SCALE * (vectors @ self.texts[rows].T + self.offsets[rows] / 2)

    def kinship(self, noun: str, other: str) -> float:
        """How alike two nouns look, from -1 to 1."""
        a, b = (self.texts[self._rows[word]] - self._plain for word in (noun, other))
        return float(unit(a * self.spread) @ unit(b * self.spread))

    def cues(self, key: Rivals, vector: Floats, whole: Floats, subject: str = "") -> Floats:
        """[rivals, `CUES`]. Each is set against the bare nouns that it is said of."""
        rows = self._groups[key][1]
        bare = [self._rows[noun] for noun in (subject or key[1], key[2]) if noun]
        texts, offsets = self.texts[rows], self.offsets[rows]
        if bare:
            texts, offsets = texts - self.texts[bare].mean(0), offsets - self.offsets[bare].mean()
        spread, context = self._spreads[rows], self.texts[rows] @ (whole - vector)
        measured = _SCALE * np.column_stack([texts @ vector + offsets, offsets, spread, context])
        return np.column_stack([measured, self._frequencies[rows], np.ones(len(rows))])

    def scores(
        self, key: Rivals, vector: Floats, whole: Floats, subject: str = ""
    ) -> dict[str, float]:
        """Each rival's chance of being what people would say, where they may say none."""
        if key not in self._groups:
            return {}
        logits = (
            self.cues(key, vector, whole, subject) @ self.calibration[CONCEPT_KINDS.index(key[0])]
        )
        odds = np.exp(logits - (top := max(logits.max(), 0)))
        chances = odds / (odds.sum() + np.exp(-top))
        return dict(zip(self.rivals(key), chances.tolist(), strict=True))

    @cached_property
    def _rows(self) -> dict[str, int]:
        further = zip(*self._groups.get(("noun", "", ""), ([], [])), strict=True)
        return dict(further) | {noun: at for at, noun in enumerate(NOUNS)}

    @cached_property
    def _groups(self) -> dict[Rivals, tuple[list[str], NDArray[np.intp]]]:
        found: dict[Rivals, dict[str, int]] = defaultdict(dict)
        for at, (kind, word, of, object) in enumerate(self.words.uses, len(NOUNS)):
            found[kind, of, object][word] = at
        return {key: (list(own), np.array(list(own.values()))) for key, own in found.items()}

    @cached_property
    def _plain(self) -> Floats:
        return np.asarray(self.texts[: len(NOUNS)].mean(axis=0))

    @cached_property
    def _spreads(self) -> Floats:
        return np.asarray(np.linalg.norm(self.texts * self.spread, axis=1))

    @cached_property
    def _frequencies(self) -> Floats:
        return np.log([*[1.0] * len(NOUNS), *map(self._frequency, self.words.uses)])

    def _frequency(self, concept: Concept) -> float:
        """Its share of the captions that could have it."""
        kind, _, of, object = concept
        if not (count := self.words.uses[concept]):
            return 1 / _ASKED_FOR[kind]
        rarer = min(self.words.together[(noun,) if noun else ()] for noun in (of, object))
        return count / max(rarer, count)
