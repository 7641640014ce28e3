"""A user's own concepts, as `forklift` or `setting:warehouse`, and the list of a model's."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from nlgkit import english
from nlgkit.english import index
from nlgkit.english.concepts import CONCEPT_KINDS, Concept
from nlgkit.english.dictionary import holds
from nlgkit.english.verbs import progressive
from nlgkit.errors import InputError, unknown
from nlgkit.formats.files import write_text
from nlgkit.formats.text import filled_lines, located, read_lines

# The nouns that follow each kind's word, and how many of them may be left out.
_NOUNS = {"subtype": (1, 0), "action": (1, 1), "verb": (2, 0)}
_FORMS = {
    "subtype": "subtype:forklift:truck",
    "action": "action:welding, or action:barking:dog",
    "verb": "verb:driving:person:forklift",
}


def parse_concept(text: str) -> Concept:
    """A bare word is an action of people if it ends in -ing and names no thing, or else a noun."""
    parts = [" ".join(part.split()) for part in re.split("[\t:,;]", text.strip().lower())]
    parts = [part.strip('"') for part in parts if part]
    if len(parts) == 1:
        first = parts[0].partition(" ")[0]
        is_action = first.endswith("ing") and not holds(parts[0].rpartition(" ")[2], "things")
        parts.insert(0, "action" if is_action else "noun")
    if len(parts) < 2 or not re.search(r"[^\W\d]", parts[1]):
        raise InputError(f"{text.strip()!r} holds no word")
    name, word, *nouns = parts
    if not (kind := next((kind for kind in CONCEPT_KINDS if kind == name), None)):
        raise InputError(unknown("kind of concept", name, CONCEPT_KINDS))
    most, optional = _NOUNS.get(kind, (0, 0))
    if not most - optional <= len(nouns) <= most:
        raise InputError(f"write {text.strip()!r} like {_FORMS.get(kind, f'{kind}:{word}')}")
    if kind in ("action", "verb"):
        word, nouns = progressive(word), nouns or ["person"]
    return Concept(kind, word, *map(_ours, nouns))


def read_concepts(path: Path) -> Iterator[Concept]:
    for place, line in filled_lines(read_lines(path)):
        if not re.match(r'\s*#|"?kind"?[\t:,;]', line, re.IGNORECASE):  # a comment, or a header
            with located(path, place):
                yield parse_concept(line)


def check_concepts(asked: Iterable[Concept], known: Iterable[Concept]) -> None:
    """Each must be said of a noun that can be found, and tell no person's gender or age."""
    asked = list(asked)
    things = [noun for noun in english.NOUNS if noun not in (*english.STUFF, *english.PLACES)]
    further = [concept.word for concept in (*known, *asked) if concept.kind == "noun"]
    for kind, word, of, object in asked:
        if kind == "noun" and word in english.NOUNS:
            raise InputError(f"the front end finds {word!r} already")
        if (kind, of) == ("subtype", "person") or (kind, word) in _PEOPLE:
            raise InputError(
                f"{word!r}: a person gets no narrower name; try an action or a garment"
            )
        if of and of not in things:
            raise InputError(f"{word}: {unknown('detected thing', of, things)}")
        if object and object not in (*things, *further):
            raise InputError(f"{word}: {unknown('thing', object, (*things, *further))}")


def save_list(concepts: Iterable[Concept], path: Path) -> None:
    write_text(
        path, "".join("\t".join(filter(None, concept)) + "\n" for concept in sorted(concepts))
    )


def _ours(noun: str) -> str:
    """`couch` for `sofa`, and `dog` for `dogs`."""
    names = (form.noun for form in index.nouns().get(noun, ()) if not form.cue)
    return noun if noun in english.NOUNS else next(names, noun)


_PEOPLE = {("noun", form) for form in english.forms("person", cues=True)}
