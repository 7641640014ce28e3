"""What a text's words stand for, and which of them its scene, or its photo, does not support.

A text is read as terms: single words, and the phrases that name a noun, modifier or relation.
Names and numbers are compared word by word, since people shorten, reorder and misspell them.
The faithfulness metrics and the report's marked words both rest on this.
"""

from __future__ import annotations

import hashlib
import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple

from nlgkit import Corpus, Entity, Item, Scene, english
from nlgkit.english import concepts, index
from nlgkit.english.splitting import spans
from nlgkit.eval.quantities import Quantity, quantities
from nlgkit.facts import display, is_factual, predicate_words, states
from nlgkit.facts.tidying import tidied

Phrase = tuple[str, ...]
Span = tuple[int, int]

WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_CONCEPTS = [
    concept
    for kind in ("subtype", "setting", "noun", "garment")
    for concept in concepts.shipped(kind)
]
#: Changes whenever a word list does, for signatures.
DIGEST = hashlib.sha256(
    repr(
        [WORDS, english.NOUNS, english.MODIFIERS, english.PREPOSITIONS, sorted(_CONCEPTS)]
    ).encode()
).hexdigest()[:8]


def listed(name: str) -> list[str]:
    """One of the lists of grounding.toml."""
    text = " ".join(WORDS[name].split())
    return text.split(", " if "," in text else " ")


# Other punctuation ends a phrase.
_UNREAD = frozenset("'\"’“”-_")

# Words that start with the same four letters count as one: "Italy" and "Italian".
STEM = 4

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:\n])[\s\"'“‘(]*$")
_INNER_DOT = re.compile(r"(?<=\b[A-Z])\.(?=[A-Z]\b)")  # U.S.A.
_NAME = re.compile(r"\b[A-Z][^\W\dA-Z]+")
_NAMES = re.compile(rf"{_NAME.pattern}(?: (?:(?:of|and|the|for) )*{_NAME.pattern})+")
_LONGEST_ACRONYM = 5
# Letters that are no plain letter with an accent, as people type them.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
# Ordinary words that are written in capitals.
_COMMON = frozenset({"TV", "ID", "OK", "AM", "PM"})
_SMALL = frozenset(listed("small"))
_SMALL_KEYS = _SMALL | {word[:3] for word in _SMALL}


VOC = frozenset(listed("voc"))
COCO = frozenset(english.NOUNS) - {*english.STUFF, *english.PLACES, *listed("beyond_coco")}
# Texts about names call them "the player", "the book" or "the building" without inventing anything.
_INVENTED_AMONG_NAMES = {*english.COLOURS, *listed("colours")} | {
    noun for noun, entry in english.NOUNS.items() if entry.category == "animal"
}


@dataclass
class Meaning:
    """What a phrase may stand for."""

    nouns: set[str] = field(default_factory=set)
    modifiers: set[str] = field(default_factory=set)
    relation: str | None = None
    plural: bool = False
    #: Whether it says plainly that an object or a colour is there.
    claims: bool = False


class Term(NamedTuple):
    start: int
    end: int
    words: Phrase
    meaning: Meaning


@lru_cache(maxsize=2**14)
def split(text: str) -> Phrase:
    return tuple(_folded(text[start:end]) for start, end in _places(text))


def read(
    text: str,
    nouns: Iterable[str] = (),
    modifiers: Iterable[str] = (),
    subtypes: Mapping[str, str] | None = None,
) -> list[Term]:
    """The text's terms, longest first, knowing our vocabulary and the words given.

    `subtypes` has the noun that each narrower name stands for.
    """
    lexicon, sizes = _lexicon(
        frozenset(nouns).difference(english.NOUNS),
        frozenset(modifiers).difference(english.MODIFIERS),
        frozenset((subtypes or {}).items()),
    )
    places = _places(text)
    words = tuple(_folded(text[start:end]) for start, end in places)
    terms, at = [], 0
    while at < len(words):
        phrase = words[at : at + 1]
        for size in sizes.get(words[at], ()):
            if at + size <= len(words) and words[at : at + size] in lexicon:
                phrase = words[at : at + size]
                break
        meaning = lexicon.get(phrase, _NOTHING)
        terms.append(Term(places[at][0], places[at + len(phrase) - 1][1], phrase, meaning))
        at += len(phrase)
    return terms


def _places(text: str) -> list[Span]:
    found = spans(text, parts=True, punctuation=True)
    return [(start, end) for start, end in found if text[start] not in _UNREAD]


def _folded(word: str) -> str:
    return (word if word.isascii() else unicodedata.normalize("NFC", word)).casefold()


def _add_noun(
    lexicon: dict[Phrase, Meaning], forms: Iterable[str], noun: str, claims: bool
) -> None:
    for form in forms:
        meaning = lexicon.setdefault(split(form), Meaning())
        meaning.nouns.add(noun)
        meaning.claims |= claims
        meaning.plural |= english.is_plural(form)


def _inflected(name: str) -> Phrase:
    return english.singular(name), name, english.plural(name)


@cache
def _known() -> dict[Phrase, Meaning]:
    """What the vocabulary's index says of each phrase, and what grounding.toml adds."""
    lexicon: defaultdict[Phrase, Meaning] = defaultdict(Meaning)
    loose = set(listed("loose"))
    for form, readings in index.nouns().items():
        for noun, name, _, _ in readings:
            _add_noun(lexicon, (form, english.singular(name)), noun, claims=name not in loose)
    for form, modifier in index.modifiers().items():
        lexicon[split(form)].modifiers.add(modifier)
        lexicon[split(form)].claims |= modifier in english.COLOURS
    for form in index.prepositions():
        lexicon[split(form)].relation = english.preposition_group(form)
    for noun, names in WORDS["more_cues"].items():
        for name in names:
            _add_noun(lexicon, _inflected(name), noun, claims=name not in loose)
    for group, forms in WORDS["more_prepositions"].items():
        for form in forms:
            lexicon[split(form)].relation = group
    for colour in listed("colours"):
        lexicon[(colour,)] = Meaning(modifiers={colour}, claims=True)
    for phrase in listed("harmless"):
        for form in (phrase, english.plural(phrase)):
            lexicon[split(form)] = Meaning()
    for kind, name, of, _ in _CONCEPTS:
        # A word that we knew keeps its sense: a lake is water, and a "bus stop" claims nothing.
        forms = [form for form in _inflected(name) if split(form) not in lexicon]
        _add_noun(lexicon, forms, of if kind == "subtype" else name, claims=name not in loose)
    return dict(lexicon)


_NOTHING = Meaning()


@lru_cache(maxsize=256)
def _lexicon(
    nouns: frozenset[str], modifiers: frozenset[str], subtypes: frozenset[tuple[str, str]]
) -> tuple[Mapping[Phrase, Meaning], Mapping[str, list[int]]]:
    """Each phrase's meaning, and the lengths of those that start with each word, longest first."""
    own: dict[Phrase, Meaning] = {}
    for noun in nouns:
        _add_noun(own, _inflected(noun), noun, claims=True)
    for name, noun in subtypes:
        _add_noun(own, _inflected(name), noun, claims=True)
    for modifier in modifiers:
        own.setdefault(split(modifier), Meaning()).modifiers.add(modifier)
    own.pop((), None)
    known = _known()
    for phrase in own.keys() & known.keys():
        own[phrase].nouns |= known[phrase].nouns
        own[phrase].modifiers |= known[phrase].modifiers
    lexicon = known | own
    sizes: dict[str, list[int]] = {}
    for size, first in sorted({(len(phrase), phrase[0]) for phrase in lexicon}, reverse=True):
        sizes.setdefault(first, []).append(size)
    return lexicon, sizes


class NameFinder:
    """Finds names and values in one text."""

    def __init__(self, text: str) -> None:
        self._text, self._amounts = text, quantities(text)
        self._keys = {
            *name_keys(text),
            *(_key(f"{amount.values[0]:f}") for amount in self._amounts),
        }

    def mentions(self, entity: Entity) -> bool:
        """Whether it has all the name's words, in any order, or any usual form of it."""
        name = display(entity)
        if any(keys and keys <= self._keys for keys in _spellings(name)):
            return True
        if (exact := _amount(name)) and any(amount.equals(exact) for amount in self._amounts):
            return True
        return states(self._text, entity) or self._has_initials(name)

    def share(self, entity: Entity) -> float:
        """How many of the name's words the text has, from 0 to 1."""
        keys = _spellings(display(entity))[0]
        return len(keys & self._keys) / len(keys) if keys else 0.0

    def amounts(self, entity: Entity) -> list[Span]:
        """Where the text has the value as a number, in any spelling."""
        exact = _amount(display(entity))
        return [amount[:2] for amount in self._amounts if exact and amount.equals(exact)]

    def _has_initials(self, name: str) -> bool:
        """`US Navy` for `United States Navy`, or the other way about."""
        keys, written = set(name_keys(name)), _acronyms(self._text)
        shortened = (set(name_keys(name[a:b])) for short, a, b in _runs(name) if short in written)
        spelt_out = ({_key(s)} for s, _, _ in _runs(self._text) if s in _acronyms(name))
        return any(keys - part <= self._keys for part in chain(shortened, spelt_out))


@lru_cache(maxsize=2**14)
def _spellings(name: str) -> list[frozenset[str]]:
    """The keys of a name, and of the name with each other word for a place in it."""
    keys = frozenset(name_keys(name))
    places = (place for place in _PLACES if place in name.lower())
    return [keys, *(keys - {*name_keys(p)} | {other} for p in places for other in _PLACES[p])]


def _amount(name: str) -> Quantity | None:
    """The amount, if the name is no more than that with its sign or unit."""
    found = quantities(name)
    if len(found) != 1 or re.search(r"\w", name[: found[0].start]):
        return None
    return found[0] if re.fullmatch(r"[a-z ]*", name[found[0].end :]) else None


@lru_cache(maxsize=2**10)
def _acronyms(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\b[A-Z]{2,}\b", _INNER_DOT.sub("", text)))


@lru_cache(maxsize=2**14)
def _runs(text: str) -> list[tuple[str, int, int]]:
    """The initials of every few capitalised words in a row, with their start and end."""
    found = []
    for run in _NAMES.finditer(text):
        starts = [word.span() for word in _NAME.finditer(text, *run.span())]
        for first, size in product(range(len(starts)), range(2, _LONGEST_ACRONYM + 1)):
            if len(words := starts[first : first + size]) == size:
                found.append(("".join(text[at] for at, _ in words), words[0][0], words[-1][1]))
    return found


def _unknown_names(text: str, scene: Scene) -> Iterator[Span]:
    """Each number, and each capitalised word inside a sentence, that the scene lacks."""
    known, amounts, acronyms = _supported(scene)
    reworded = [q[:2] for q in quantities(text) if any(map(q.equals, amounts))]
    reworded += [(a, b) for short, a, b in (_runs(text) if acronyms else ()) if short in acronyms]
    # "Wi-Fi" is one word.
    joints = re.finditer(r"\b([A-Z][a-z])-(\w+)", text)
    reworded += [found.span() for found in joints if _key(found[1] + found[2]) in known]
    excused = {at for span in reworded for at in range(*span)}
    for start, end in _words_and_numbers(text):
        word = text[start:end]
        if _key(word) in known or word.casefold() in _SMALL or word in _COMMON or start in excused:
            continue
        if word[0].isdigit():
            # "Apollo 12,1969" is two numbers.
            if not known.issuperset(map(_key, word.split(","))):
                yield start, end
        elif (
            word[0].isupper()
            and word[1:]
            and not _OPENS_SENTENCE.search(text[max(0, start - 8) : start])
        ):
            yield start, end


@lru_cache(maxsize=2**10)
def _supported(scene: Scene) -> tuple[set[str], list[Quantity], set[str]]:
    """The keys, amounts and acronyms of a scene, as it was given and as it is told."""
    known, amounts, acronyms = set(_SMALL_KEYS), list[Quantity](), set[str]()
    for entity in {*scene.entities, *tidied(scene).entities}:
        known.update(_entity_keys(entity.noun, name := display(entity), entity.modifiers))
        amounts += quantities(name)
        acronyms |= _acronyms(name)
    for relation in scene.relations:
        known.update(
            name_keys(" ".join([relation.predicate, *predicate_words(relation.predicate)]))
        )
    return known, amounts, acronyms


@lru_cache(maxsize=2**14)
def _entity_keys(noun: str, name: str, modifiers: tuple[str, ...]) -> tuple[str, ...]:
    written = " ".join((noun, name, *modifiers))
    keys = [*name_keys(written), *_initials(name), *map(_key, re.findall(r"\d+", written))]
    keys += chain(*_spellings(name), (_key(short) for short, _, _ in _runs(name)))
    return (*keys, *(key[:3] for key in keys if key.isalpha()))  # "Nov" for "November"


def name_keys(text: str) -> list[str]:
    """Its numbers, and the starts of its words, by which names are compared."""
    joined = _INNER_DOT.sub("", text)
    words = (joined[start:end] for start, end in _words_and_numbers(joined))
    return [_key(word) for word in words if word.casefold() not in _SMALL]


def _words_and_numbers(text: str) -> list[Span]:
    """A number is compared whole, and apart from its letters: "1.5km" states 1.5."""
    letters = _NUMBER.sub(lambda number: " " * len(number[0]), text)
    return sorted([*spans(letters, parts=True), *(m.span() for m in _NUMBER.finditer(text))])


@lru_cache(maxsize=2**16)
def _key(word: str) -> str:
    if word[0].isdigit():
        whole, _, fraction = re.sub(r",(?=\d{3}\b)", "", word).replace(",", ".").partition(".")
        return f"{whole.lstrip('0') or 0}.{fraction.rstrip('0')}"
    letters = unicodedata.normalize("NFKD", word.casefold()).translate(_PLAIN_LETTERS)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))[:STEM]


def _initials(name: str) -> list[str]:
    initials = "".join(word[0] for word in name.split() if word[0].isupper())
    return [_key(initials)] if initials else []


_PLACES = {place: name_keys(words) for place, words in WORDS["places"].items()}


def unsupported(text: str, scene: Scene, corpus: Corpus) -> list[Span]:
    """Where the text names an object or a colour that the scene lacks, or a name or number."""
    nouns = {entity.noun for entity in scene.entities if entity.kind in ("thing", "stuff")}
    modifiers = {modifier for entity in scene.entities for modifier in entity.modifiers}
    # A "puppy" is a dog, and a "red panda" or a "light blue" one has a colour.
    others = {entity.noun for entity in scene.entities}.difference(english.NOUNS) | modifiers
    others.update(filter(None, (words for e in scene.entities for words in (e.subtype, e.action))))
    others.update(" ".join(predicate_words(relation.predicate)) for relation in scene.relations)
    parts = [term for words in others for term in _terms(words)]
    present = nouns.union(modifiers, *map(_senses, parts))
    words = {word for term in parts for word in term.words}

    factual, elsewhere = is_factual(scene), corpus.once(_scene_nouns)
    spans = list(_unknown_names(text, scene)) if factual else []
    for term in read(text, nouns, modifiers):
        if _senses(term) & present or words.issuperset(term.words):
            continue
        if factual:
            claims = term.meaning.claims and _senses(term) <= _INVENTED_AMONG_NAMES
        else:
            claims = term.meaning.claims or term.words in elsewhere
        if claims:
            spans.append((term.start, term.end))
    return sorted(set(spans))


def objects_named(text: str, item: Item, corpus: Corpus) -> list[tuple[Span, bool]]:
    """CHAIR's count: each mention of a marked class, and whether a box or a reference has it."""
    classes = corpus.once(marked_classes)
    true = _nouns(item.objects or ()).union(
        *(term.meaning.nouns for other in item.references for term in read(other, classes))
    )
    return [
        ((term.start, term.end), not true.isdisjoint(term.meaning.nouns))
        for term in read(text, classes)
        # "Orange" is more often a colour.
        if term.meaning.claims and not term.meaning.modifiers and term.meaning.nouns <= classes
    ]


def marked_classes(corpus: Corpus) -> frozenset[str]:
    """The classes whose absence from the boxes means absence from the photo."""
    labels = _nouns({label for item in corpus.items for label in item.objects or ()})
    return VOC if labels <= VOC and len(labels) > len(VOC) / 2 else COCO | labels


def _nouns(labels: Iterable[str]) -> set[str]:
    """Our noun for each label that has one: `couch` for `sofa`."""
    return {_OURS.get("".join(split(label)), label) for label in labels}


@lru_cache(maxsize=2**14)
def _terms(words: str) -> list[Term]:
    """A scene's words are read once, however many systems describe it."""
    return read(words)


def _senses(term: Term) -> set[str]:
    return term.meaning.nouns | term.meaning.modifiers


def _scene_nouns(corpus: Corpus) -> set[Phrase]:
    """The nouns of the run's scenes that our vocabulary lacks, so that any domain is covered."""
    scenes = (item.scene for item in corpus.items if item.scene)
    nouns = {e.noun for scene in scenes for e in scene.entities if e.kind in ("thing", "stuff")}
    return {split(form) for noun in nouns.difference(english.NOUNS) for form in english.forms(noun)}


_OURS = {
    "".join(split(name)): noun for noun in COCO for name in (noun, *english.NOUNS[noun].names)
} | {"tvmonitor": "tv"}
