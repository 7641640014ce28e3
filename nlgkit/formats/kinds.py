"""Guesses an entity's kind where the format does not say it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from nlgkit.english.vocabulary import NOUNS, PLACES, PREPOSITIONS, STUFF
from nlgkit.scene import Kind

_SPATIAL = {word for group in PREPOSITIONS.values() for word in (*group.words, *group.cues)} | {
    *("behind", "in front of", "at", "with", "outside", "between", "opposite", "along", "across"),
}
_VALUE = re.compile(
    r"""[-+−~$€£]?\.?\d[\d.,:/ -]*(?:[eE][-+]?\d+)?   # a number, a date or a time
        (?:\s*\([^()]*\)|\s*[%°]\w?|\s+[a-z][\w/²³ ]*)?   # and its unit
      | \d{4}-\d\d-\d\dT[\d:.+Z-]+
      | (?:\d\d?(?:st|nd|rd|th)?\ )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?
        (?:\ \d\d?(?:st|nd|rd|th)?)?,?\ \d{4}""",
    re.VERBOSE,
)


def is_spatial(predicate: str) -> bool:
    return predicate.lower() in _SPATIAL


def is_value(text: str) -> bool:
    return len(text) < 80 and bool(_VALUE.fullmatch(text))


def is_pictorial(predicates: Iterable[str]) -> bool:
    """Whether these could be the relations of a photo."""
    return all(map(is_spatial, predicates))


def guess(noun: str, *, pictorial: bool, modified: bool = False) -> tuple[str, Kind]:
    """The noun, without a capital that a spreadsheet gave it, and its kind."""
    if is_value(noun):
        return noun, "value"
    if noun.lower() in NOUNS and (pictorial or modified or noun.islower()):
        return noun.lower(), "stuff" if noun.lower() in (*STUFF, *PLACES) else "thing"
    if pictorial and noun.lower().removesuffix("s") in NOUNS:
        return noun.lower(), "thing"
    # In a picture, "SUV" and "T-shirt" are things; among facts, "NASA" is a name.
    common = modified or (pictorial and bool(re.match(r"[A-Z]{2,4}$|[A-Z]{1,4}[ -][a-z]", noun)))
    return noun, "thing" if common or noun == noun.lower() else "name"


def unescape(text: str) -> str:
    """`Alan_Bean`, `dbr:Texas` and `"3500.0"^^xsd:double` as people write them."""
    if literal := re.fullmatch(r'"([^"]+)"(?:@[\w-]+|\^\^\S+)?|"([^"]+)"( ?\([^()]*\))', text):
        text = literal[1] or f"{literal[2]} {literal[3].strip()}"
    if resource := re.fullmatch(r"<?(?:https?://dbpedia\.org/resource/|dbr:)([^\s>]+)>?", text):
        text = resource[1]
    if "://" not in text and "@" not in text:
        text = text.replace("_", " ").strip() or text
    return " ".join(text.split()) or '""'
