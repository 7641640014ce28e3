"""The words of a predicate, and the forms of the verbs among them."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from nlgkit.english import lexicon
from nlgkit.english.nouns import with_s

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


def present(verb: str) -> str:
    """The third person singular."""
    return {"be": "is", "have": "has", "go": "goes", "do": "does"}.get(verb) or with_s(verb)


def past(verb: str) -> str:
    forms = _data()["irregular"].get(verb)
    return str(forms.split()[0]) if forms else _with_suffix(verb, "ed")


def participle(verb: str) -> str:
    forms = _data()["irregular"].get(verb)
    return str(forms.split()[1]) if forms else _with_suffix(verb, "ed")


def verb_of(word: str, form: str) -> str | None:
    """The known verb whose `base`, `present`, `past`, `participle` or `ing` form the word is."""
    return _verbs_by_form(form).get(word)


def is_past(word: str) -> bool:
    return word in ("was", "were", "had", "did") or bool(verb_of(word, "past")) or _ends_ed(word)


def is_participle(word: str) -> bool:
    return bool(verb_of(word, "participle")) or _ends_ed(word)


def is_finite(word: str) -> bool:
    """Whether the word can be a sentence's verb after a singular subject."""
    return word in listed("verbs", "auxiliary") or bool(verb_of(word, "present")) or is_past(word)


def lemma(word: str) -> str:
    """The base form of a finite verb; a verb that is not listed is guessed from its ending."""
    for base, forms in (("be", "is are was were"), ("have", "has had"), ("do", "does did")):
        if word in forms.split():
            return base
    guess = re.sub(r"ie[sd]$", "y", word)
    guess = re.sub(r"(?<=[sc]h|ss)es$|(?<!s)s$|ed$", "", guess)
    return verb_of(word, "present") or verb_of(word, "past") or guess


def plural_verb(word: str) -> str:
    """The finite verb as it is after a plural subject."""
    irregular = {"is": "are", "was": "were"}
    return irregular.get(word) or (word if is_past(word) else lemma(word))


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


def _ends_ed(word: str) -> bool:
    return len(word) > 4 and word.endswith("ed") and not word.endswith(("eed", "hundred", "bed"))


def _with_suffix(verb: str, suffix: str) -> str:
    if verb in listed("verbs", "doubling"):
        return verb + verb[-1] + suffix
    if suffix == "ed":
        return re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + suffix
    return re.sub(r"(?<=[^e])e$", "", re.sub("ie$", "y", verb)) + suffix


@cache
def _verbs_by_form(form: str) -> dict[str, str]:
    verbs = {
        *listed("verbs", "transitive"),
        *listed("verbs", "intransitive"),
        *_data()["irregular"],
    }
    inflections: dict[str, Callable[[str], str]] = {
        "base": str,
        "present": present,
        "past": past,
        "participle": participle,
        "ing": lambda verb: _with_suffix(verb, "ing"),
    }
    return {inflections[form](verb): verb for verb in sorted(verbs)}


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
