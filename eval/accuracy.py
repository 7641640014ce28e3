"""How true scenes are, judged by the photos' true boxes and by what people wrote of them."""

from __future__ import annotations

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, takewhile
from pathlib import Path

from nlgkit.english.splitting import split
from nlgkit.english.vocabulary import is_preposition
from nlgkit.errors import InputError
from nlgkit.eval.inputs.aligning import Aligner
from nlgkit.formats.boxes import TrueAction, TrueObject
from nlgkit.formats.ids import Keyed, some
from nlgkit.frontend.evidence import overlap
from nlgkit.scene import Box, Entity, Scene

FIGURES = {
    "object_precision": "kinds of object reported that are there",
    "object_recall": "kinds of object there that are reported",
    "count_accuracy": "kinds found whose number is right",
    "colour_agreement": "colours given that a reference also gives",
    "colour_coverage": "objects that get a colour, where a reference gives one",
    "stuff_recall": "stuff reported, where two references name it",
    "stuff_support": "roads, water and grass reported that a reference hints at",
    "stuff_indoors": "rooms with outdoor stuff that no reference names",
    "stray_animals": "photos with a rare animal that no reference names",
    "unfit_modifiers": "modifiers that are nonsense for their noun",
}
VERB_FIGURES = {
    "verb_precision": "verbs stated of a marked pair that are among its marks",
    "verb_recall": "marked pairs that get one of their verbs",
}
# How far a box must overlap a marked one to be the same thing, as in V-COCO's own measure.
SAME_BOX = 0.5
# How many words before a noun may hold its colours: "black and white spotted cow".
COLOUR_REACH = 4

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_COLOUR_OF = {
    word: colour for colour, words in _WORDS["colours"].items() for word in (colour, *words)
}

_Marks = Iterator[tuple[str, float]]


@dataclass(frozen=True)
class Figure:
    percent: float | None  # None where there was nothing to judge
    cases: int


def measure(
    scenes: Sequence[Scene],
    boxes: Keyed[tuple[TrueObject, ...]] | None,
    references: Keyed[tuple[str, ...]] | None,
) -> dict[str, Figure]:
    """Each of `FIGURES`. Those that need boxes or references have no cases without them."""
    ids = [scene.id for scene in scenes]
    if twice := [id for id, count in Counter(ids).items() if count > 1]:
        raise InputError(f"two scenes have the id {some(twice)}")
    aligner = Aligner(ids)
    objects, texts = aligner.take(boxes, "true boxes"), aligner.take(references, "references")
    marks: dict[str, list[float]] = {name: [] for name in FIGURES}
    for scene in scenes:
        found = [_modifier_marks(scene)]
        if boxes:
            found.append(_object_marks(scene, objects[scene.id]))
        if references:
            lowered = [text.lower() for text in texts[scene.id]]
            found += [_colour_marks(scene, lowered), _stuff_marks(scene, lowered)]
        for name, mark in chain(*found):
            marks[name].append(mark)
    return {name: _figure(cases) for name, cases in marks.items()}


def measure_verbs(
    scenes: Sequence[Scene], actions: Mapping[str, Sequence[TrueAction]]
) -> dict[str, Figure]:
    """Each of `VERB_FIGURES`, on the photos that have marks. Not every person has."""
    right, marked = [], 0
    for scene in scenes:
        pairs: dict[tuple[Box, str, Box], set[str]] = {}
        for true in actions.get(scene.id, ()):
            verbs = pairs.setdefault((true.subject_box, true.object, true.object_box), set())
            verbs.update(_WORDS["verbs"].get(true.verb, ()), [true.verb])
        marked += len(pairs)
        for (subject_box, noun, object_box), verbs in pairs.items():
            said = {
                verb
                for subject, verb, other in scene.triples()
                if not is_preposition(verb) and other.noun == noun
                if _is_at(subject, subject_box) and _is_at(other, object_box)
            }
            right += [said <= verbs] * bool(said)
    return {
        "verb_precision": _figure(right),
        "verb_recall": _figure(right + [False] * (marked - len(right))),
    }


def _is_at(entity: Entity, box: Box) -> bool:
    return entity.box is not None and overlap(entity.box, box) >= SAME_BOX


def _figure(cases: Sequence[float]) -> Figure:
    return Figure(round(100 * sum(cases) / len(cases), 1) if cases else None, len(cases))


def _object_marks(scene: Scene, objects: Sequence[TrueObject]) -> _Marks:
    """An object marked difficult may be reported or not."""
    reported = Counter(entity.noun for entity in scene.entities)
    for noun in _WORDS["objects"]:
        difficult = [true.difficult for true in objects if true.label == noun]
        least, most = difficult.count(False), len(difficult)
        if least:
            yield "object_recall", noun in reported
        if noun in reported and least:
            yield "object_precision", True
            yield "count_accuracy", least <= reported[noun] <= most
        elif noun in reported and not most:
            yield "object_precision", False


def _colour_marks(scene: Scene, texts: Sequence[str]) -> _Marks:
    for noun in {entity.noun for entity in scene.entities} & _WORDS["coloured"].keys():
        if theirs := set(_colours_written(noun, texts)):
            said = (word for e in scene.entities if e.noun == noun for word in e.modifiers)
            ours = _COLOUR_OF.keys() & said
            yield "colour_coverage", bool(ours)
            if ours:
                yield "colour_agreement", len(ours & theirs) / len(ours)


def _colours_written(noun: str, texts: Sequence[str]) -> Iterator[str]:
    names = {name + end for name in (noun, *_WORDS["coloured"][noun]) for end in ("", "s", "es")}
    for text in texts:
        words = [word for word in split(text, parts=True) if word.isalpha()]
        for at in (at for at, word in enumerate(words) if word in names):
            before = words[:at][::-1][:COLOUR_REACH]
            phrase = takewhile(lambda word: word not in _WORDS["phrase_breaks"], before)
            yield from (_COLOUR_OF[word] for word in phrase if word in _COLOUR_OF)


def _stuff_marks(scene: Scene, texts: Sequence[str]) -> _Marks:
    reported = {entity.noun for entity in scene.entities}
    named = {noun: _mentions(words, texts) for noun, words in _WORDS["stuff"].items()}
    for noun in named:
        if named[noun] > 1:
            yield "stuff_recall", noun in reported
    for noun in reported & _WORDS["hints"].keys():
        yield "stuff_support", _mentions(_WORDS["hints"][noun], texts) > 0
    if _mentions(_WORDS["rooms"], texts):
        yield "stuff_indoors", not all(named[noun] for noun in reported & named.keys())
    rare = reported.intersection(_WORDS["rare_animals"])
    yield "stray_animals", not all(_mentions([noun, f"{noun}s"], texts) for noun in rare)


def _mentions(words: Iterable[str], texts: Sequence[str]) -> int:
    """How many of the texts hold one of the words."""
    pattern = re.compile(r"\b(?:{})\b".format("|".join(words).replace("*", r"\w*")))
    return sum(1 for text in texts if pattern.search(text))


def _modifier_marks(scene: Scene) -> _Marks:
    lists = _WORDS["unfit"]
    for entity in scene.entities:
        noun = entity.noun
        for word in entity.modifiers:
            faults = (
                noun == "person" and (word in _COLOUR_OF or word in lists["person"]),
                word == "feathered" and noun != "bird",
                word == "furry" and noun not in (*lists["furred"], "teddy bear"),
                word in lists["made"] and noun in (*lists["natural"], *lists["furred"], "bird"),
            )
            yield "unfit_modifiers", any(faults)
