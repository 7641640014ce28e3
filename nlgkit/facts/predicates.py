"""The words of a predicate, and the verbs that its nouns hide."""

from __future__ import annotations

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from nlgkit.english import lexicon
from nlgkit.english.verbs import verb_of

Words = tuple[str, ...]

PREPOSITIONS = lexicon.words("function_words", "prepositions")
DETERMINERS = lexicon.words("function_words", "determiners")

# "dbo:birthPlace" and "<http://dbpedia.org/ontology/birthPlace>" both mean "birthPlace".
_NAMESPACE = re.compile(r"^<?(?:\w+://\S*[/#]|[a-z]+:)(?=[^\W\d])")
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])")
_WORD = re.compile(r"[^\W_]+(?:['.-][^\W_]+)*")
_AGENT_ENDINGS = (("er", ""), ("er", "e"), ("or", ""), ("or", "e"), ("ier", "y"))
_EVENT_ENDINGS = (
    *(("", ""), ("ment", ""), ("ion", ""), ("ion", "e"), ("ation", ""), ("ation", "e")),
    *(("al", "e"), ("y", ""), ("ure", "e"), ("ure", ""), ("ication", "y"), ("tion", "e")),
    *(("ution", "ve"), ("sition", "re"), ("tion", "sh"), ("ssion", "t"), ("ance", "")),
)


@lru_cache(maxsize=4096)
def predicate_words(predicate: str) -> tuple[str, ...]:
    """`birthPlace`, `birth_place` and `dbo:birthPlace` all give `("birth", "place")`."""
    name = _NAMESPACE.sub("", predicate.strip())
    # Of two names for one thing, "band/musicalArtist", the first is enough.
    name = next(filter(None, name.split("/")), name)
    words = _WORD.findall(_JOINT.sub(" ", name))
    # An acronym keeps its capitals, unless the whole predicate is SHOUTED_LIKE_THIS.
    shouted = name.isupper() and (len(words) > 1 or len(name) > 4)
    cased = (w if w.isupper() and len(w) > 1 and not shouted else w.lower() for w in words)
    acronyms = listed("heads", "acronyms")
    return tuple(word.upper() if word in acronyms else word for word in cased) or (
        predicate.strip(),
    )


@cache
def listed(section: str, key: str) -> frozenset[str]:
    return frozenset(_data()[section][key].split())


def preposition_after(word: str) -> str:
    """What joins `located` or `similar` to an object; empty for most words."""
    return next((p for p in _data()["governs"] if word in listed("governs", p)), "")


def agent_verb(noun: str) -> str | None:
    """What a `director` does: `direct`."""
    return _derived(noun, _AGENT_ENDINGS)


def event_verb(noun: str) -> str | None:
    """What happens in a `completion`, a `launch` or a `founding`."""
    return verb_of(noun, "ing") or _derived(noun, _EVENT_ENDINGS)


def _derived(noun: str, endings: tuple[tuple[str, str], ...]) -> str | None:
    if noun in _data()["verb_of"]:
        return str(_data()["verb_of"][noun])
    stems = (noun.removesuffix(end) + add for end, add in endings if noun.endswith(end))
    return next((stem for stem in stems if verb_of(stem, "base")), None)


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
