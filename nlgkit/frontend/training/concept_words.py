"""Mine captions for concepts, and count which words go together, for their text potentials."""

from __future__ import annotations

import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nlgkit import english
from nlgkit.english import index
from nlgkit.english.concepts import Concept
from nlgkit.english.dictionary import holds
from nlgkit.frontend.concepts import Words
from nlgkit.frontend.training.syntax import BESIDE, child_of, meant_noun, subject_of

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

# The captions in which a concept must occur, for each 200,000, and in any corpus three.
LEAST = {"setting": 20, "subtype": 4, "noun": 45, "garment": 60, "action": 6, "verb": 7}
CORPUS, FEWEST = 200_000, 3
# A compound must be commoner than a listed word, since the parser makes some up.
LEAST_COMPOUND = 25
# People do so much that only their commoner actions are worth a vector.
LEAST_OF_PEOPLE = 25
# The share of its mentions in which a setting is where something is, and a garment is worn.
LOCATED, WORN = 0.4, 0.1

_PLACING = {"in": "in", "through": "in", "into": "in", "inside": "in", "at": "at"} | {
    "on": "on", "down": "on", "across": "on", "along": "on",
}  # fmt: skip
# What may follow a verb between two nouns. "Standing next to" is an action and a preposition.
_GOVERNED = ("on", "in", "at", "with", "over", "into")


@dataclass
class _CaptionWords:
    """`names` has each noun's readings, the compound first. A deed's object may be absent."""

    names: list[tuple[str, ...]] = field(default_factory=list)
    worn: list[tuple[str, ...]] = field(default_factory=list)
    places: list[tuple[tuple[str, ...], str, tuple[str, ...]]] = field(default_factory=list)
    deeds: list[tuple[tuple[str, ...], str, tuple[str, ...]]] = field(default_factory=list)


def mine(docs: Iterable[Doc]) -> Words:
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    captions = [_read(doc, spellings) for doc in docs]
    scale = len(captions) / CORPUS
    nouns = _nouns(captions, scale)
    for word, concept in nouns.items():
        if concept.kind in ("setting", "noun", "garment"):  # "railroad tracks", "sunglasses"
            [(usual, count)] = spellings[word].most_common(1)
            if count > 0.7 * spellings[word].total():
                nouns[word] = concept._replace(word=usual)
    uses: Counter[Concept] = Counter()
    for caption in captions:
        uses.update({nouns[word] for names in caption.names for word in names if word in nouns})
        uses.update(set(_deeds(caption, nouns)))
    kept = {
        concept: count
        for concept, count in uses.most_common()
        if concept.kind not in ("action", "verb") or count >= _least(concept, scale)
    }
    return Words(kept, _together(captions, nouns, kept))


def _least(concept: Concept, scale: float) -> float:
    is_common = (concept.kind, concept.of) == ("action", "person")
    return max(FEWEST, scale * (LEAST_OF_PEOPLE if is_common else LEAST[concept.kind]))


def _nouns(captions: list[_CaptionWords], scale: float) -> dict[str, Concept]:
    """What each noun of the captions is to us, by how they use it."""
    named = Counter(word for c in captions for names in c.names for word in names)
    worn = Counter(word for c in captions for names in c.worn for word in names)
    located = Counter(word for c in captions for _, _, names in c.places for word in names)

    def concept(word: str) -> Concept | None:
        first, _, head = word.rpartition(" ")
        if word in _subtypes():
            return Concept("subtype", word, _subtypes()[word])
        if word in english.PLACES:
            return Concept("setting", word)
        if {word, first} & _listed("vague") or word in english.NOUNS:
            return None
        if first and (named[word] < scale * LEAST_COMPOUND or first in english.MODIFIERS):
            return None
        if any(_category(noun) not in ("stuff", "place") for noun in index.nouns_of(head)):
            is_kind = first and _category(head) in ("vehicle", "food")  # "school bus"
            return Concept("subtype", word, head) if is_kind else None
        if holds(head, "people") or not holds(head, "nouns"):
            return None
        if worn[head] >= WORN * named[head] or worn[word] >= WORN * named[word]:
            return None if first and worn[head] >= WORN * named[head] else Concept("garment", word)
        if head.endswith("ing") and word not in _listed("things"):
            return None
        is_listed = word in _listed("things")
        if located[word] >= LOCATED * named[word] and not (is_listed or head in _listed("things")):
            return Concept("setting", word)
        is_made = holds(head, "things") and not first
        return Concept("noun", word) if is_listed or is_made else None

    found = ((word, concept(word)) for word, count in named.items() if count >= FEWEST)
    return {word: c for word, c in found if c and named[word] >= scale * LEAST[c.kind]}


def _meant(names: tuple[str, ...], nouns: Mapping[str, Concept]) -> str:
    """Our noun for a noun phrase: its class, or the concept that it is, or nothing."""
    for name in names:
        concept = nouns.get(name)
        if concept and concept.kind != "subtype":
            return concept.word
        if known := (concept and concept.of) or next(iter(index.nouns_of(name)), ""):
            return known
    return ""


def _deeds(caption: _CaptionWords, nouns: Mapping[str, Concept]) -> Iterator[Concept]:
    for subject, verb, object in caption.deeds:
        doer, target = _meant(subject, nouns), _meant(object, nouns)
        is_idle = _category(doer) == "vehicle" and verb.split()[0] in _listed("of_the_living")
        is_idle |= doer == "person" and verb.split()[0] in _listed("states")
        if _category(doer) not in ("person", "animal", "vehicle") or is_idle or doer == target:
            continue
        is_further = any(name in nouns and nouns[name].kind == "noun" for name in object)
        if not object:
            yield Concept("action", verb, doer)
        elif f"{verb} {target}" in _listed("other_senses"):
            continue
        elif target == "person" and _category(doer) != "person":
            continue  # "a horse pulling a man" is in a cart
        elif is_further or _category(target) not in ("", "stuff", "place"):
            yield Concept("verb", verb, doer, target)


def _together(
    captions: list[_CaptionWords], nouns: Mapping[str, Concept], kept: Mapping[Concept, int]
) -> Counter[tuple[str, ...]]:
    """Captions in all, with each word, with a word and a setting or further noun, and placings."""
    counts: Counter[tuple[str, ...]] = Counter({(): len(captions)})
    kinds = {concept.word: concept.kind for concept in nouns.values()}
    for caption in captions:
        words = {_meant(names, nouns) for names in caption.names} - {""}
        words |= {c.word for c in _deeds(caption, nouns) if c.kind == "action" and c in kept}
        counts.update((word,) for word in words)
        scenery = [word for word in words if kinds.get(word) in ("setting", "noun")]
        doers = [word for word in words if word not in kinds or word in english.PLACES]
        counts.update(pair for pair in product(doers, scenery) if pair[0] != pair[1])
        for subject, preposition, place in caption.places:
            if kinds.get(setting := _meant(place, nouns)) == "setting":
                counts[preposition, setting, _meant(subject, nouns)] += 1
    return Counter({key: count for key, count in counts.items() if count > 1 or not key})


def _category(noun: str) -> str:
    return english.NOUNS[noun].category if noun in english.NOUNS else ""


# What one parsed caption says.


def _read(doc: Doc, spellings: defaultdict[str, Counter[str]]) -> _CaptionWords:
    caption = _CaptionWords()
    for token in doc:
        if names := _names(token):
            caption.names.append(names)
            for name in names:
                spellings[name][f"{name.rpartition(' ')[0]} {token.lower_}".strip()] += 1
            head = token.head
            if token.dep_ == "dobj" and head.lemma_ == "wear":
                caption.worn.append(names)
            if token.dep_ == "pobj" and (preposition := _PLACING.get(head.lower_)):
                placed = subject_of(head.head) if head.head.pos_ == "VERB" else head.head
                caption.places.append((_names(placed) if placed else (), preposition, names))
        elif token.pos_ == "VERB" and (subject := subject_of(token)):
            doer = _names(meant_noun(subject))
            caption.deeds += [(doer, *deed) for deed in _verb_phrases(token)]
    return caption


def _names(token: Token) -> tuple[str, ...]:
    if token.pos_ not in ("NOUN", "PROPN") or token.dep_ in ("compound", "amod", "nmod", "poss"):
        return ()
    noun = english.singular(token.lower_)
    before = token.doc[max(token.i - 3, 0) : token.i].text.lower().replace("-", " ").split()
    longer = (" ".join((*before[-size:], noun)) for size in (2, 1) if len(before) >= size)
    known = [_spelt()[name] for name in longer if name in _spelt()]
    if before and token.nbor(-1).dep_ == "compound" and token.nbor(-1).head == token:
        known.append(f"{before[-1]} {noun}")
    names = tuple(dict.fromkeys((*known, noun)))
    same = next(
        (_RULES["same"][name] for name in (*names, token.lower_) if name in _RULES["same"]), None
    )
    return (same,) if same else names


def _verb_phrases(verb: Token) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each phrase in the form that follows `is`, with the object that it has or needs."""
    lemma = verb.lemma_.lower()
    word = _RULES["same"].get(verb.lower_, verb.lower_)
    if verb.lower_ == lemma or not (word.endswith("ing") or word in _listed("states")):
        return
    after = verb.doc[verb.i + 1 : verb.i + 4].text.lower()
    for phrase in _listed("phrases"):
        first, _, rest = phrase.partition(" ")
        if first == word and f"{after} ".startswith(f"{rest} "):
            yield phrase, ()
            return
    if lemma in _listed("unseen"):
        return
    direct = child_of(verb, "dobj")
    if direct is not None:
        is_game = lemma == "play" and direct.i == verb.i + 1  # "playing frisbee" is no "playing a"
        is_phrasal = child_of(verb, "prt") is not None  # "skiing down a mountain"
        if not (is_game or is_phrasal) and (names := _names(meant_noun(direct))):
            yield word, names
        return
    if lemma not in _listed("incomplete"):
        yield word, ()
    link = verb.nbor() if verb.i + 1 < len(verb.doc) else verb
    object = child_of(link, "pobj") if link.lower_ in _GOVERNED else None
    if object is not None and object.lower_ not in BESIDE and (names := _names(meant_noun(object))):
        yield _RULES["same"].get(phrase := f"{word} {link.lower_}", phrase), names


_RULES: dict[str, Any] = tomllib.loads(
    Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
)


def _split(text: str) -> list[str]:
    return [word.replace("_", " ") for word in text.split()]


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(_split(_RULES[name]))


@cache
def _subtypes() -> dict[str, str]:
    return {word: noun for noun, words in _RULES["subtypes"].items() for word in _split(words)}


@cache
def _spelt() -> dict[str, str]:
    """Each name of several words, by how it reads without its hyphens."""
    names = (*_subtypes(), *_listed("things"), *index.nouns())
    return {name.replace("-", " "): name for name in names}
