"""Learn the CRF's weights by the two-stage grid search of the paper's section 4.2."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nlgkit.english import PREPOSITIONS, converse, preposition_group
from nlgkit.errors import InputError, unknown
from nlgkit.formats.boxes import TrueObject, read_boxes
from nlgkit.formats.ids import align, told
from nlgkit.formats.records import as_id, check_format, read_records
from nlgkit.frontend.crf.decision import Decision, decide
from nlgkit.frontend.crf.energy import Weights, potentials
from nlgkit.frontend.crf.priors import Floats, Priors
from nlgkit.frontend.evidence import Evidence, Region, category, overlap
from nlgkit.progress import Progress

# The first of equal scores wins, so each grid starts at 1 and works outward.
# Without text, a word beats silence when its score passes exp(-1 / beta): 0.14 to 0.8 here.
BETAS = (1.0, 1.25, 0.8, 1.5, 0.65, 2.0, 0.5, 3.0, 4.5)
ALPHAS = (1.0, 0.75, 0.5, 1.5, 0.35, 0.2, 0.1, 0.0)
GAMMAS = (1.0, 1.5, 0.65, 2.0, 0.4, 3.0, 0.2, 5.0, 8.0)
FOLDS = 5

IMAGE_ALONE = Weights(alpha1=0.0)
WITH_TEXT = Weights()


@dataclass(frozen=True)
class Learnt:
    weights: Weights
    ablation: dict[str, Floats]  # each setting's mean score for objects, modifiers and relations


def learn(
    photos: Iterable[tuple[Evidence, PhotoLabels]], priors: Priors, progress: Progress | None = None
) -> Learnt:
    """The best weights, and what they earn. The held-out row learns without each fifth in turn."""
    labelled = [
        (potentials(evidence, priors), truth, match_boxes(evidence.regions, truth))
        for evidence, truth in photos
    ]
    known: dict[Weights, Floats] = {}

    def scores(weights: Weights) -> Floats:
        """Scores every photo under some weights, once."""
        if weights not in known:
            known[weights] = np.array(
                [score(decide(terms, weights), truth, boxes) for terms, truth, boxes in labelled]
            )
            if progress:
                progress("Trying weights", len(known), None)
        return known[weights]

    everything = np.arange(len(labelled))
    weights = _search(scores, everything)
    settings = {
        "image terms alone": IMAGE_ALONE,
        "with text terms": WITH_TEXT,
        "learnt weights": weights,
    }
    ablation = {name: scores(setting).mean(axis=0) for name, setting in settings.items()}
    if len(everything) >= FOLDS:
        folds = [everything % FOLDS == fold for fold in range(FOLDS)]
        held_out = [scores(_search(scores, everything[~fold]))[fold] for fold in folds]
        ablation["learnt weights, held out"] = np.concatenate(held_out).mean(axis=0)
    return Learnt(weights, ablation)


def _search(scores: Callable[[Weights], Floats], photos: NDArray[np.int_]) -> Weights:
    def best(grid: Sequence[Weights]) -> Weights:
        return max(grid, key=lambda weights: round(scores(weights)[photos].sum(), 9))

    image = best([replace(IMAGE_ALONE, beta1=b1, beta2=b2) for b1, b2 in product(BETAS, BETAS)])
    return best([replace(image, alpha1=a1, gamma1=g1) for a1, g1 in product(ALPHAS, GAMMAS)])


# What is true of a labelled photo, and the size-independent score of a decision.


FORMAT = 1
SHIPPED_LABELS = Path(__file__).with_name("labels") / "pascal-train-labels.jsonl"
# PASCAL VOC's rule for a detection to count as a true box.
SAME_OBJECT = 0.5

Target = int | str  # a box by its index, or stuff by its noun


@dataclass(frozen=True)
class PhotoLabels:
    objects: tuple[TrueObject, ...]
    modifiers: Mapping[Target, frozenset[str]]  # has every stuff noun that is in the photo
    relations: frozenset[tuple[Target, str, Target]]
    boxed: frozenset[str]  # the nouns that the data set draws boxes for; others cannot be judged


def find_labels(folder: Path) -> Path:
    own = folder / "labels.jsonl"
    return own if own.exists() else SHIPPED_LABELS


def read_labels(labels: Path, boxes: Path) -> dict[str, PhotoLabels]:
    all_boxes = told(read_boxes(boxes))
    boxed = frozenset(o.label for objects in all_boxes.values.values() for o in objects)
    records = {
        as_id(r.get("id"), labels, place): (place, r) for place, r in read_records(labels, "labels")
    }
    objects = align(records, all_boxes)
    truths = {}
    for id, (place, record) in records.items():
        check_format(record.get("format", FORMAT), FORMAT, labels)
        if id not in objects:
            hint = "; give labels for your own photos with --labels" * (labels == SHIPPED_LABELS)
            raise InputError(f"{boxes} has no photo {id!r}{hint}", labels, place)
        try:
            truths[id] = _photo_labels(record, objects[id], boxed)
        except InputError as error:
            raise InputError(error.cause, labels, place) from None
        except (AttributeError, TypeError, ValueError):
            cause = (
                'expected "modifiers": {"0": [...]}, "stuff": {"sky": [...]}, "relations": [[...]]'
            )
            raise InputError(cause, labels, place) from None
    return truths


def _photo_labels(
    record: dict[str, Any], objects: tuple[TrueObject, ...], boxed: frozenset[str]
) -> PhotoLabels:
    stuff = record.get("stuff", {})

    def target(name: Any) -> Target:
        if str(name).isdecimal() and int(name) < len(objects):
            return int(name)
        if name in stuff:
            return str(name)
        raise InputError(f'{name!r} is neither one of the {len(objects)} boxes nor under "stuff"')

    modifiers = {
        target(name): frozenset([words] if isinstance(words, str) else words)
        for name, words in {**record.get("modifiers", {}), **stuff}.items()
    }
    relations = set()
    for subject, word, object in record.get("relations", []):
        if not (group := preposition_group(word)):
            raise InputError(unknown("preposition", word, PREPOSITIONS))
        relations.add((target(subject), group, target(object)))
        if mirrored := converse(group):
            relations.add((target(object), mirrored, target(subject)))
    return PhotoLabels(objects, modifiers, frozenset(relations), boxed)


def match_boxes(regions: Sequence[Region], truth: PhotoLabels) -> dict[int, int]:
    """For each thing that has one, the index of its true box. No box is used twice."""
    candidates = [
        (true.label in region.labels, shared, node, index)
        for node, region in enumerate(regions)
        for index, true in enumerate(truth.objects)
        if region.kind == "thing" and region.box
        if (shared := overlap(region.box, true.box)) >= SAME_OBJECT
    ]
    matches: dict[int, int] = {}
    for _, _, node, index in sorted(candidates, reverse=True):
        if node not in matches and index not in matches.values():
            matches[node] = index
    return matches


def score(
    decision: Decision, truth: PhotoLabels, matches: Mapping[int, int]
) -> tuple[float, float, float]:
    """True minus false labels of objects, modifiers and relations, each over the graph's size."""
    targets: dict[int, Target | None] = {}  # None for a false object; no entry, cannot be judged
    for node, noun in enumerate(decision.nouns):
        if category(noun) in ("stuff", "place"):
            targets[node] = noun if noun in truth.modifiers else None
        elif node in matches and truth.objects[matches[node]].label == noun:
            targets[node] = matches[node]
        elif noun in truth.boxed:
            targets[node] = None
    objects = [target is not None for target in targets.values()]
    modifiers = [
        target is not None and truth.modifiers.get(target, frozenset()).issuperset(words)
        for node, target in targets.items()
        if (words := decision.modifiers[node])
    ]
    relations = [
        _holds(targets[claim.subject], claim.group, targets[claim.object], truth)
        for claim in decision.relations
        if claim.subject in targets and claim.object in targets
    ]
    nodes = max(len(decision.nouns), 1)
    true_minus_false = [2 * sum(marks) - len(marks) for marks in (objects, modifiers, relations)]
    first, second, third = (count / nodes for count in true_minus_false)
    return first, second, third * 2 / max(nodes - 1, 1)


def _holds(subject: Target | None, group: str, object: Target | None, truth: PhotoLabels) -> bool:
    if subject is None or object is None:
        return False
    in_the_place = isinstance(object, str) and category(object) == "place"
    return in_the_place or (subject, group, object) in truth.relations
