"""Teach the student: fit its map to the teacher's vectors of photos, and embed the concepts."""

from __future__ import annotations

import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from nlgkit.english import NOUNS
from nlgkit.english.concepts import CONCEPT_KINDS, ConceptKind
from nlgkit.frontend.concepts import Words
from nlgkit.frontend.evidence import Region, area, overlap
from nlgkit.frontend.settings import Settings
from nlgkit.frontend.training.mentions import is_mentioned
from nlgkit.frontend.training.prompts import of_noun, prompt
from nlgkit.frontend.vision.dino import Features
from nlgkit.frontend.vision.grid import WHOLE, Floats, Span, to_span
from nlgkit.frontend.vision.photo import decode_photo
from nlgkit.frontend.vision.sightings import LEAST_AREA, Query, queries
from nlgkit.frontend.vision.student import CUES, Student, views, widened
from nlgkit.models import Pretrained
from nlgkit.models.clip import SIGLIP, pixel_vectors, text_vectors
from nlgkit.models.inference import Inference, local_model
from nlgkit.placement import Placement, placed
from nlgkit.progress import Progress

AXES = 320
RIDGE = 3.0
# The teacher sees each photo whole, and this many of its things, where they differ enough.
MOST_CROPS, SAME_CROP = 3, 0.7
FOLDS = 5
# With fewer photos than this, a map of its own would be worse than ours, which is then corrected.
LEAST_PHOTOS = 1_000
# A kind is calibrated anew where captions bear it out at this many nodes.
LEAST_MENTIONS = 50


@dataclass(frozen=True, eq=False)
class Lesson:
    """One photo: the views that the teacher is shown, and what calibration needs of it."""

    path: Path
    spans: tuple[Span, ...]
    seen: Floats
    captions: tuple[str, ...] = ()
    asked: tuple[Query, ...] = ()
    asked_seen: Floats | None = None


def lesson(
    student: Student,
    path: Path,
    features: Features,
    things: Sequence[Region],
    size: tuple[int, int],
    captions: tuple[str, ...],
) -> Lesson:
    spans = [WHOLE]
    for span in sorted((to_span(t.box, size) for t in things if t.box), key=area, reverse=True):
        is_new = all(overlap(widened(span), widened(other)) < SAME_CROP for other in spans)
        if is_new and area(span) >= LEAST_AREA and len(spans) <= MOST_CROPS:
            spans.append(span)
    found = Lesson(path, tuple(spans), views(features, spans))
    if not captions:
        return found
    # Captions do not say which of two dogs runs, so only the first of each kind is judged.
    asked = tuple({q.rivals: q for q in reversed(queries(student, things, size))}.values())
    asked_seen = views(features, [query.span for query in asked])
    return replace(found, captions=captions, asked=asked, asked_seen=asked_seen)


class Teacher:
    """Its answers are cached, so a second run costs only what is new."""

    def __init__(self, model: Pretrained) -> None:
        self.identity = model.identity
        self._texts = Inference[str](model, text_vectors, "Embedding words")
        self._crops = Inference[tuple[Path, str]](model, crop_vectors, "Embedding photos")

    @classmethod
    def named(cls, name: str | None, settings: Settings, progress: Progress) -> Teacher:
        s = settings
        with placed(Placement(s.device, progress, s.jobs, s.scheduler, s.cache)):
            return cls(local_model(name or SIGLIP, None))

    def of_words(self, words: Words, first: int = 0) -> Floats:
        """The rows of a student's `texts`, from `first` on."""
        prompts = [*map(of_noun, NOUNS), *map(prompt, words.uses)]
        return np.array(self._texts(prompts[first:]))

    def of_lessons(self, lessons: Iterable[Lesson]) -> Floats:
        crops = [(each.path, " ".join(map(str, span))) for each in lessons for span in each.spans]
        return np.array(self._crops(crops))


def crop_vectors(model: Pretrained, crops: Sequence[tuple[tuple[str, bytes], str]]) -> Any:
    pictures = []
    for (name, data), span in crops:
        pixels = decode_photo(io.BytesIO(data), name).pixels
        x0, y0, x1, y1 = np.multiply(widened(_span(span)), pixels.shape[1::-1] * 2)
        pictures.append(pixels[int(y0) : math.ceil(y1), int(x0) : math.ceil(x1)])
    return pixel_vectors(model, pictures)


def _span(text: str) -> Span:
    x0, y0, x1, y1 = map(float, text.split())
    return x0, y0, x1, y1


def with_words(student: Student, words: Words, teacher: Teacher) -> Student:
    """Where the student's own words come first and unchanged, only the rest are embedded."""
    known = list(student.words.uses)
    first = len(student.texts) if list(words.uses)[: len(known)] == known else 0
    vectors = teacher.of_words(words, first).reshape(-1, len(student.centre))
    texts = np.vstack([student.texts[:first], vectors @ student.basis])
    offsets = np.concatenate([student.offsets[:first], vectors @ student.centre])
    return replace(student, words=words, texts=texts, offsets=offsets)


def fitted(student: Student, lessons: Sequence[Lesson], teacher: Teacher) -> Student:
    """With a map of its own, on the principal axes of these photos."""
    seen, taught = np.vstack([each.seen for each in lessons]), teacher.of_lessons(lessons)
    variances, axes = np.linalg.eigh(np.cov(taught.T))
    basis = axes[:, ::-1][:, :AXES].astype(np.float32)
    centre, mean = taught.mean(axis=0), seen.mean(axis=0)
    vectors = teacher.of_words(student.words)
    weights = _ridge(seen - mean, (taught - centre) @ basis)
    spread = np.sqrt(variances[::-1][:AXES].clip(min=0), dtype=np.float32)
    return Student(
        *(student.words, teacher.identity, mean, weights, centre, basis, spread),
        *(vectors @ basis, vectors @ centre, student.calibration),
    )


def corrected(student: Student, lessons: Sequence[Lesson], teacher: Teacher) -> Student:
    """With its map moved towards the teacher on these photos, and held to its own elsewhere."""
    seen = np.vstack([each.seen for each in lessons])
    errors = (teacher.of_lessons(lessons) - student.centre) @ student.basis - student.project(seen)
    return replace(student, weights=student.weights + _ridge(seen - student.mean, errors))


def _ridge(inputs: Floats, outputs: Floats) -> Floats:
    gram = inputs.T @ inputs + RIDGE * np.eye(inputs.shape[1])
    return np.linalg.solve(gram, inputs.T @ outputs).astype(np.float32)


def held_out(student: Student, lessons: Sequence[Lesson], teacher: Teacher) -> list[Student]:
    """For each fold, the student that did not learn from every fifth photo."""
    seen = np.vstack([each.seen for each in lessons]) - student.mean
    taught = (teacher.of_lessons(lessons) - student.centre) @ student.basis
    folds = np.repeat(np.arange(len(lessons)) % FOLDS, [len(each.spans) for each in lessons])
    maps = (_ridge(seen[folds != fold], taught[folds != fold]) for fold in range(FOLDS))
    return [replace(student, weights=weights) for weights in maps]


def calibrated(student: Student, lessons: Sequence[Lesson], folds: Sequence[Student]) -> Student:
    """Weighs each kind's cues so that a score is the chance that a caption says it."""
    nodes: dict[ConceptKind, list[tuple[Floats, list[bool]]]] = {k: [] for k in CONCEPT_KINDS}
    for at, each in enumerate(lessons):
        if each.asked_seen is not None:
            whole, *vectors = folds[at % FOLDS].project(np.vstack([each.seen[0], each.asked_seen]))
            for (key, *_, subject), vector in zip(each.asked, vectors, strict=True):
                said = [is_mentioned(key[0], word, each.captions) for word in student.rivals(key)]
                nodes[key[0]].append((student.cues(key, vector, whole, subject), said))
    calibration = student.calibration.copy()
    for at, own in enumerate(nodes.values()):
        if sum(any(said) for _, said in own) >= LEAST_MENTIONS:
            calibration[at] = _likeliest(own)
    return replace(student, calibration=calibration)


def _likeliest(nodes: Sequence[tuple[Floats, list[bool]]]) -> Floats:
    """A softmax over the rivals and none, in which any rival that was said is right."""
    from scipy.optimize import minimize
    from scipy.special import logsumexp

    shape = len(nodes), 1 + max(len(said) for _, said in nodes)
    cues, rival, right = np.zeros((*shape, len(CUES))), np.zeros(shape, bool), np.zeros(shape, bool)
    for at, (own, said) in enumerate(nodes):
        cues[at, 1 : len(own) + 1], rival[at, : len(own) + 1] = own, True
        right[at, : len(own) + 1] = [not any(said), *said]

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = [np.where(kept, cues @ weights, -np.inf) for kept in (rival, right)]
        totals = [logsumexp(each, axis=1, keepdims=True) for each in logits]
        excess = np.exp(logits[0] - totals[0]) - np.exp(logits[1] - totals[1])
        return (totals[0] - totals[1]).mean(), np.einsum("nr,nrc->c", excess, cues) / len(nodes)

    return np.asarray(minimize(loss, np.zeros(len(CUES)), jac=True).x, np.float32)
