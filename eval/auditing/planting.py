"""Errors, and harmless changes, made in a true text. Each gives None where it has no place."""

from __future__ import annotations

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from pathlib import Path
from random import Random
from typing import TypeVar

from nlgkit import Entity, Scene, english
from nlgkit.english import classes, lexicon, verbs
from nlgkit.eval.grounding import Span, Term, read
from nlgkit.eval.meaning.clauses import claims
from nlgkit.eval.meaning.passage import Passage
from nlgkit.eval.meaning.roles import has_roles
from nlgkit.eval.meaning.statements import called
from nlgkit.facts.values import MONTHS, is_factual, sort_of

T = TypeVar("T")

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_RIVALS, _SYNONYMS = ([g.split(", ") for g in _WORDS[key]] for key in ("rivals", "synonyms"))
_DETERMINERS = lexicon.words("function_words", "determiners")
_PRONOUNS = re.compile(r"(?i)\b(?:he|she|it|they|his|her|its|their|this|these|there|also|both)\b")
_MONTH = "|".join(MONTHS)
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_NUMBER = re.compile(r"(?<![\w.,:/£$€-])(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?![\w:/-]|[.,]\d)")
# Long enough that no sentence is cut in pieces.
_WINDOW = 10**6


@dataclass(frozen=True, eq=False)
class Plot:
    """A true text, with what is known of it."""

    written: str
    scene: Scene
    #: By predicate, the values that it has anywhere in the input.
    values: Mapping[str, Sequence[Entity]]
    random: Random

    @cached_property
    def passage(self) -> Passage:
        return Passage(self.written, self.scene, _WINDOW)

    @cached_property
    def terms(self) -> list[Term]:
        return read(self.passage.text, (e.noun for e in self.scene.entities if e.kind == "thing"))

    @property
    def text(self) -> str:
        return self.passage.text

    def one_of(self, choices: Iterable[T]) -> T | None:
        listed = list(choices)
        return self.random.choice(listed) if listed else None

    def outside_names(self, pattern: str | re.Pattern[str]) -> list[re.Match[str]]:
        names = [span for span, entity in self.passage.mentions if sort_of(entity.noun) == "other"]
        found = re.finditer(pattern, self.text)
        return [m for m in found if not any(a < m.end() and m.start() < b for a, b in names)]

    def places(self, entity: Entity) -> list[Span]:
        """Not those within a longer name."""
        if entity.kind in ("thing", "stuff"):
            return self.passage.places(entity)
        return self.passage.named_at(entity)

    def edited(self, *edits: tuple[Span, str]) -> str:
        """The text as it was written, but for these stretches, and for an `a` before them."""
        text = self.written
        for span, new in sorted(edits, reverse=True):
            start, end = self.passage.as_written(*span)
            before = text[:start]
            if new and text[start].isupper() and re.search(r"(?:^|[.!?] )$", before):
                new = new[0].upper() + new[1:]
            if new and (article := re.search(r"\b([Aa])n? $", before)):
                before = f"{before[: article.end(1)]}{english.article(new)[1:]} "
            text = before + new + text[end:]
        return text


def values_by_predicate(scenes: Iterable[Scene]) -> dict[str, list[Entity]]:
    found: defaultdict[str, dict[str, Entity]] = defaultdict(dict)
    for scene in scenes:
        for _, predicate, other in scene.triples():
            found[predicate].setdefault(other.noun, other)
    return {predicate: [own[noun] for noun in sorted(own)] for predicate, own in found.items()}


def roles_swapped(plot: Plot) -> str | None:
    pairs: list[tuple[Sequence[Span], Sequence[Span]]] = []
    for fact in plot.passage.assertions:
        if fact.object and has_roles(plot.passage, fact):
            pairs.append((plot.places(fact.subject), plot.places(fact.object)))
    if not is_factual(plot.scene):
        nouns = [(n, term) for n, term in enumerate(plot.terms) if term.meaning.nouns]
        for (first, one), (last, other) in pairwise(nouns):
            between = [term.meaning.relation for term in plot.terms[first:last]]
            if one.meaning.nouns != other.meaning.nouns and {"on", "in", "under"} & {*between}:
                pairs.append(([one[:2]], [other[:2]]))
    if not (pair := plot.one_of(pair for pair in pairs if all(pair))):
        return None
    names = [plot.text[slice(*spans[0])] for spans in pair]
    return plot.edited(*((span, names[1 - n]) for n in (0, 1) for span in pair[n]))


def negated(plot: Plot) -> str | None:
    edits = []
    for word in plot.outside_names(r"(?<=\w )(\w+)( not\b)?(?= (\w+))"):
        verb, after = word[1], word[3]
        if word[2] or re.search(r"\b(?:not|no|never|non)\b", plot.text[word.end() :][:20]):
            edits += [(word.span(), verb)] if word[2] and verb in verbs.AUXILIARIES else []
        elif verb in ("is", "was", "are", "were", "can") or (
            verb in ("has", "have") and verbs.is_participle(after)
        ):
            edits.append((word.span(), f"{verb} not"))
        elif verb == "has" or (classes.present_of(verb) and _follows_subject(plot, word.start())):
            edits.append((word.span(), f"does not {verbs.lemma(verb)}"))
        elif verbs.verb_of(verb, "past") and after in _DETERMINERS:
            edits += [(word.span(), f"did not {verbs.lemma(verb)}")] * _follows_subject(
                plot, word.start()
            )
    edit = plot.one_of(edits)
    return edit and plot.edited(edit)


def _follows_subject(plot: Plot, at: int) -> bool:
    ends = [span[1] for span, _ in plot.passage.mentions]
    ends += [term.end for term in plot.terms if term.meaning.nouns]
    return at - 1 in ends or bool(re.search(r"(?i)\b(?:he|she|it|who|which) $", plot.text[:at]))


def wrong_predicate(plot: Plot) -> str | None:
    # Between names, "on" is mostly a date's.
    groups = [group for group in _RIVALS if group[0] != "on" or not is_factual(plot.scene)]
    places = [(found, g) for g in groups for found in plot.outside_names(rf"\b{g[0]}\b")]
    if not (place := plot.one_of(places)):
        return None
    return plot.edited((place[0].span(), plot.random.choice(place[1][1:])))


def wrong_value(plot: Plot) -> str | None:
    """Another value of the same predicate, another number, or in a photo another thing."""
    changes = []
    for fact in plot.passage.assertions if is_factual(plot.scene) else ():
        if fact.object and (places := plot.places(fact.object)):
            own, sort = plot.text[slice(*places[0])], sort_of(fact.object.noun)
            others = [
                called(other)
                for other in plot.values.get(fact.predicate, ())
                if sort_of(other.noun) == sort == "other" and not plot.passage.names.share(other)
            ]
            if new := plot.one_of(others) or (sort != "other" and _other_number(own, plot.random)):
                changes.append([(span, new) for span in places])
    for term in () if is_factual(plot.scene) else plot.terms:
        if term.meaning.claims and not term.meaning.modifiers:
            kinds = {english.NOUNS[n].category for n in term.meaning.nouns if n in english.NOUNS}
            rivals = (n for n, entry in english.NOUNS.items() if entry.category in kinds)
            if new := plot.one_of(
                n for n in rivals if not any(n in t.meaning.nouns for t in plot.terms)
            ):
                changes.append([(term[:2], english.plural(new) if term.meaning.plural else new)])
    change = plot.one_of(changes)
    return plot.edited(*change) if change else None


def _other_number(text: str, random: Random) -> str | None:
    """One digit is changed: a number's first, or a year's last."""
    if not (found := re.search(r"(?<=\b[12]\d\d)\d\b", text) or re.search(r"[1-9]", text)):
        return None
    digit = random.choice([d for d in "123456789" if d != found[0]])
    return text[: found.start()] + digit + text[found.end() :]


def wrong_colour(plot: Plot) -> str | None:
    colours = sorted({*english.COLOURS} - {"colorful", "golden"})
    found = plot.one_of(plot.outside_names(rf"(?i)\b(?:{'|'.join(colours)})\b"))
    named = [e.noun.lower() for _, e in plot.passage.mentions if e.noun.lower() in colours]
    found = found or (re.search(rf"(?i)\b{named[0]}\b", plot.text) if named else None)
    new = plot.one_of(colour for colour in colours if colour not in plot.text.lower())
    return plot.edited((found.span(), new)) if found and new else None


def fact_dropped(plot: Plot) -> str | None:
    """A last clause, or a later sentence, that alone has some value or thing."""
    passage = plot.passage
    clauses = list(claims(plot.text, passage.sentences, [span for span, _ in passage.mentions]))
    cuts = [(before[1], own[1]) for before, own in pairwise(passage.sentences)]
    for start, end in passage.sentences:
        own = [clause for clause in clauses if start <= clause.start < end]
        cuts += [(own[-2].end, own[-1].end)] if own[1:] else []
    if not is_factual(plot.scene) and clauses:
        joints = (term.start for term in plot.terms[2:] if term.meaning.relation)
        cuts += [(at - 1, clauses[-1].end) for at in joints]
    places = [plot.places(fact.object or fact.subject) for fact in passage.assertions]
    places += [[t[:2]] for t in plot.terms if t.meaning.nouns and not plot.scene.entities]
    lost = (
        (a, b) for (a, b), own in product(cuts, places) if own and all(a <= at < b for at, _ in own)
    )
    cut = plot.one_of(dict.fromkeys(lost))
    return cut and plot.edited((cut, ""))


def clause_invented(plot: Plot) -> str | None:
    clause = plot.random.choice(
        _WORDS[f"invented_of_{'names' if is_factual(plot.scene) else 'things'}"]
    )
    if not (sentence := plot.one_of(plot.passage.sentences)):
        return None
    end = sentence[0] + len(plot.text[slice(*sentence)].rstrip(".!?"))
    return plot.edited(((end - 1, end), f"{plot.text[end - 1]} {clause}"))


def words_shuffled(plot: Plot) -> str | None:
    words = plot.written.split()
    return " ".join(plot.random.sample(words, len(words))) if words[3:] else None


def synonym(plot: Plot) -> str | None:
    swaps = [
        (found.span(), other)
        for group in _SYNONYMS
        for word, other in (group, group[::-1])
        for found in plot.outside_names(rf"\b{word}\b(?!-)")
    ]
    swap = plot.one_of(swaps)
    return swap and plot.edited(swap)


def respelt(plot: Plot) -> str | None:
    """A date in the other order, or a number in words, or with or without its commas."""
    edits = [
        (found.span(), f"{found[2]} {found[1]} {found[3]}")
        for found in plot.outside_names(rf"(?i)\b({_MONTH}) {_DAY},? (\d{{4}})\b")
    ] + [
        (found.span(), f"{found[2]} {found[1]}, {found[3]}")
        for found in plot.outside_names(rf"(?i)\b(?:the )?{_DAY} (?:of )?({_MONTH}),? (\d{{4}})\b")
    ]
    for found in () if re.search(f"(?i){_MONTH}", plot.text) else plot.outside_names(_NUMBER):
        whole, stop, decimals = found[0].partition(".")
        if not stop and len(whole) < 3 and whole[0] != "0":
            edits.append((found.span(), english.number_word(int(whole))))
        elif "," in whole or (len(whole) in range(5, 13) and whole[0] != "0"):
            new = whole.replace(",", "") if "," in whole else f"{int(whole):,}"
            edits.append((found.span(), new + stop + decimals))
    for digit in () if edits else range(2, 11):
        found_words = plot.outside_names(rf"(?i)\b{english.number_word(digit)}\b(?!-)")
        edits += [(found.span(), str(digit)) for found in found_words]
    edit = plot.one_of(edits)
    return edit and plot.edited(edit)


def sentences_reordered(plot: Plot) -> str | None:
    """Two neighbours change places, if each names its own subject and none later points back."""
    sentences, names = plot.passage.sentences, [span[0] for span, _ in plot.passage.mentions]

    def stands_alone(start: int, end: int) -> bool:
        is_about = any(start <= at < start + 30 for at in names) or not is_factual(plot.scene)
        return (
            is_about and plot.text[end - 1] in ".!?" and not _PRONOUNS.search(plot.text, start, end)
        )

    runs = (sentences[at : at + 3] for at in range(len(sentences) - 1))
    if not (run := plot.one_of(r for r in runs if all(stands_alone(*span) for span in r))):
        return None
    one, other = (plot.written[slice(*plot.passage.as_written(*span))] for span in run[:2])
    return plot.edited((run[0], other), (run[1], one))


Change = Callable[[Plot], str | None]

ERRORS: dict[str, Change] = {
    "roles": roles_swapped,
    "negation": negated,
    "predicate": wrong_predicate,
    "value": wrong_value,
    "colour": wrong_colour,
    "dropped": fact_dropped,
    "invented": clause_invented,
    "shuffled": words_shuffled,
}
HARMLESS: dict[str, Change] = {
    "synonym": synonym,
    "spelling": respelt,
    "order": sentences_reordered,
}
