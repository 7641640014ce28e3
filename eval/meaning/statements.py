"""A scene's facts as plain sentences, for an entailment model.

The wording is apart from the generators', so that none of them can move the measure. A change to
it, or to how the two metrics judge, must count `VERSION` up. A test holds the wording to that.
"""

from __future__ import annotations

import hashlib
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from nlgkit import Entity, Scene, english
from nlgkit.english import classes, lexicon, verbs
from nlgkit.english.dictionary import holds
from nlgkit.eval.polarity import answer_of
from nlgkit.facts.predicates import predicate_words
from nlgkit.facts.tidying import is_nameless, tidied
from nlgkit.facts.values import WHEN, display, is_factual, sort_of

VERSION = 2
_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
#: For signatures.
WORDING = f"{VERSION}-{hashlib.sha256(repr(_TABLE).encode()).hexdigest()[:8]}"

_PREPOSITIONS = lexicon.words("function_words", "prepositions")
# An "operating company" operates.
_DOERS = ("organisation", "organization", "company", "body", "authority", "agency")

Words = tuple[str, ...]


@dataclass(frozen=True)
class Assertion:
    """One fact. It is stated if any of its `frames` is, with {s} and {o} filled in."""

    #: As the gallery lists it.
    fact: Words
    frames: tuple[str, ...]
    subject: Entity
    object: Entity | None = None
    predicate: str = ""
    #: For a yes or a no, which a text does not write as such.
    answer: bool | None = None
    #: How many of the frames are sure to follow from the fact, and so may support a claim.
    told: int = 9

    @property
    def is_of_things(self) -> bool:
        """Whether it is such as a photo shows, with no name or value in it."""
        return self.answer is None and all(
            map(_is_common, (self.subject, self.object or self.subject))
        )

    def sentences(self, subject: str | None = None, object: str | None = None) -> list[str]:
        """By default, with the names as the scene has them."""
        names = {"s": subject or called(self.subject), "o": object or called(self.object)}
        filled = (re.sub(r"\{([so])\}", lambda m: names[m[1]], frame) for frame in self.frames)
        return list(map(as_sentence, filled))


def as_sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * (not text.endswith((".", "!", "?")))


def called(entity: Entity | None) -> str:
    if entity is None:
        return ""
    if entity.kind in ("name", "value"):
        return "it" if entity.noun[0] == "[" and is_nameless(entity) else display(entity).strip('"')
    return _some(entity) if entity.kind == "thing" else f"the {entity.noun}"


@lru_cache(maxsize=2**13)
def assertions(scene: Scene) -> tuple[Assertion, ...]:
    """Like entities have their facts in common, and a relation and its mirror image are one."""
    found: dict[object, Assertion] = {}
    factual = is_factual(scene)
    scene = tidied(scene) if factual else scene
    counts = Counter(entity.noun for entity in scene.entities)
    like = Counter((word, entity.noun) for entity in scene.entities for word in entity.modifiers)
    fact: Words
    frames: tuple[str, ...]
    for entity in scene.unrelated() if factual else scene.entities:
        fact = (entity.noun,)
        frame = f"there {_be(entity)} {_some(entity)}" if _is_common(entity) else "there is {s}"
        found.setdefault(fact, Assertion(fact, (frame,), entity))
        if (count := counts[entity.noun]) > 1 and entity.kind == "thing":
            fact = (english.counted(count, entity.noun),)
            frames = f"there are {fact[0]}", f"there is more than one {entity.noun}"
            found.setdefault(fact, Assertion(fact, frames, entity, predicate=entity.noun))
    for entity in scene.entities:
        for word in entity.modifiers:
            frames = f"there {_be(entity)} {_some(entity, word)}", f"{{s}} {_be(entity)} {word}"
            if (count := like[word, entity.noun]) > 1 and entity.kind == "thing":
                frames += (
                    f"there are {english.number_word(count)} {word} {english.plural(entity.noun)}",
                )
            fact = (f"{word} {entity.noun}",)
            found.setdefault(fact, Assertion(fact, frames, entity, predicate=word))
        if entity.subtype and _is_common(entity):
            fact, narrower = (entity.subtype,), _some(replace(entity, noun=entity.subtype))
            frames = (
                f"there {_be(entity)} {narrower}",
                f"the {entity.noun} {_be(entity)} {narrower}",
            )
            found.setdefault(fact, Assertion(fact, frames, entity, predicate=entity.subtype))
        if entity.action:
            fact, action = (entity.noun, entity.action), verbs.progressive(entity.action)
            frames = (f"{{s}} {_be(entity)} {action}",)
            found.setdefault(fact, Assertion(fact, frames, entity, predicate=action))
    for subject, predicate, other in scene.triples():
        mirror = english.converse(predicate)
        if not (mirror and (other.noun, english.preposition_group(mirror), subject.noun) in found):
            key = subject.noun, english.preposition_group(predicate) or predicate, other.noun
            found.setdefault(key, _relation(subject, predicate, other))
    return tuple(found.values())


def _is_common(entity: Entity) -> bool:
    return entity.kind in ("thing", "stuff")


def _be(entity: Entity) -> str:
    return "are" if entity.kind == "thing" and english.is_plural(entity.noun) else "is"


def _some(entity: Entity, *modifiers: str) -> str:
    words = " ".join((*modifiers, entity.noun))
    is_bare = entity.kind != "thing" or english.is_mass(entity.noun) or _be(entity) == "are"
    return words if is_bare else f"{english.article(words)} {words}"


def _relation(subject: Entity, predicate: str, other: Entity) -> Assertion:
    fact = subject.noun, predicate, other.noun
    words = tuple(re.sub(r"[{}]", "", word) for word in predicate_words(predicate))
    answer = answer_of(predicate, other.noun)
    if answer is not None and (other.noun.lower() not in ("0", "0.0", "none") or _asks(words)):
        others = map(
            str.split, _TABLE["answers"].get(" ".join(words).lower().removeprefix("is "), ())
        )
        frames = (*_flag(words, answer), *(next(_flag(tuple(own), answer)) for own in others))
        return Assertion(fact, frames, subject, None, predicate, answer)
    is_named = other.kind in ("name", "value") or subject.kind in ("name", "value")
    if is_named and other.kind == "thing" and not other.modifiers:
        other = Entity(other.id, other.noun, kind="value")
    when = WHEN.get(sort_of(other.noun), "") if is_named else ""
    frames = (_plain(words, _be(subject), when), *(_usual(words) if is_named else ()))
    if mirror := english.converse(predicate):
        frames += (f"{{o}} {_be(other)} {mirror} {{s}}",)
    told = len(frames)
    if frames[0].startswith("the ") and not when and sort_of(other.noun) == "other":
        frames += (f"{{o}} is {english.article(words[0])} {' '.join(words)} of {{s}}",)
    if is_nameless(subject):
        frames = (frames[0].replace(" of {s}", ""), *frames)
    article = english.article(display(other) or "a")
    frames = tuple(f.replace("{when}", when or "in").replace("{a}", article) for f in frames)
    return Assertion(fact, tuple(dict.fromkeys(frames)), subject, other, predicate, told=told)


def _plain(words: Words, be: str, when: str) -> str:
    """The predicate's own words, as the verb phrase or the noun that they are."""
    first, last, text = words[0].lower(), words[-1].lower(), " ".join(words)
    is_open = last in _PREPOSITIONS or last in ("a", "an", "the", "than")
    when = "" if is_open else f" {when}" * bool(when)
    if first in verbs.AUXILIARIES:
        return f"{{s}} {text}{when} {{o}}"
    if first in _PREPOSITIONS and (is_open or not words[1:] or "while" in words):
        return f"{{s}} {be} {text} {{o}}"
    # "operating system" and "listed price" are nouns.
    if words[1:] and not is_open and words[1].lower() not in _PREPOSITIONS:
        return f"the {text} of {{s}} is {{o}}"
    if verbs.is_past(first) or verbs.is_participle(first):
        is_active = verbs.lemma(first) in verbs.INTRANSITIVE or not (words[1:] or when)
        is_passive = last == "by" or not is_active or not verbs.is_past(first)
        return f"{{s}} {'was ' * is_passive}{text}{when} {{o}}"
    is_people = holds(english.singular(first), "people") and not is_open
    if classes.present_of(first) and not (is_people or when or _usual(words)):
        return f"{{s}} {text} {{o}}"
    if is_open or (verbs.verb_of(first, "ing") and not _usual(words)):
        return f"{{s}} {be} {text} {{o}}"
    return f"the {text} of {{s}} is {{o}}"


def _usual(words: Words) -> list[str]:
    """How people say it, where the predicate or its end is in the table."""
    lower = [word.lower() for word in words]
    if lower[:2] == ["number", "of"] or (lower[1:] and lower[-1] == "count"):
        return [f"{{s}} has {{o}} {english.plural(' '.join(words[2:] or words[:-1]))}"]
    if lower[-1] in _DOERS and lower[1:] and (verb := verbs.verb_of(lower[-2], "ing")):
        return [f"{{o}} {verbs.inflect(verb, 'present')} {{s}}"]
    if "while" in lower[:-1]:
        at = lower.index("while") + 1
        return [f"{{s}} was {' '.join(words[:at])} {{o}} was {' '.join(words[at:])}"]
    ends = (" ".join(lower[at:]) for at in range(len(lower)))
    return next((_wordings()[end] for end in ends if end in _wordings()), [])


@cache
def _wordings() -> dict[str, list[str]]:
    found = defaultdict(list)
    for frame, predicates in _TABLE["wordings"].items():
        for predicate in " ".join(predicates.split()).split(", "):
            found[predicate].append(frame)
    return dict(found)


def _asks(words: Words) -> bool:
    return words[0].lower() in verbs.AUXILIARIES


def _flag(words: Words, yes: bool) -> Iterator[str]:
    first, text, no = words[0].lower(), " ".join(words), "" if yes else "not "
    rest = " ".join(words[1:])
    if _asks(words) and rest and verbs.lemma(first) != "have":
        yield f"{{s}} {first} {no}{rest}"
    elif first in ("has", "have", "had") or classes.present_of(first):
        yield f"{{s}} {text}" if yes else f"{{s}} does not {verbs.lemma(first)} {rest}".strip()
    else:
        frames = [f"{{s}} is {no}{text}", f"{{s}} has {'' if yes else 'no '}{text}"]
        is_thing = holds(english.singular(words[-1].lower()), "nouns") or text.isupper()
        is_state = first in _PREPOSITIONS or any(map(classes.is_adjective, (first, words[-1])))
        if words[-1] == "friendly" or classes.is_plain_adjective(words[-1]):
            frames.pop()
        yield from frames if is_state or not is_thing else frames[::-1]
