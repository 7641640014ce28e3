"""Which statements share a sentence, in what order, and which become relative clauses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import ceil

from nlgkit.facts.phrases import Being
from nlgkit.facts.statements import Statement

# Statements in one sentence, tuned on WebNLG's dev set. A subject with no pronoun gets more,
# because each new sentence must repeat its name.
MOST_WITH_PRONOUN = 3
MOST_WITHOUT_PRONOUN = 5
MOST_IN_RELATIVE = 4


@dataclass(frozen=True)
class Sentence:
    """`main` is said of the subject, and `relative` of the last object of `main`."""

    subject: str
    main: tuple[Statement, ...]
    relative: tuple[Statement, ...] = ()


def plan(
    statements: Mapping[str, list[Statement]], beings: Mapping[str, Being]
) -> Iterator[Sentence]:
    """Starts from what the facts are about, and turns to each object after it was named."""
    untold = dict(statements)
    objects = {id for found in untold.values() for id in _named(found)}
    waiting = sorted(untold, key=lambda id: (id in objects, -len(untold[id])))[::-1]
    while waiting:
        subject = waiting.pop()
        named: list[str] = []
        for main in _runs(untold.pop(subject, []), beings.get(subject), untold):
            last = main[-1]
            id = last.last.entity.id
            fits = not last.wording.after and _can_be_relative(untold.get(id, []), beings.get(id))
            relative = tuple(sorted(untold.pop(id), key=_is_attribute)) if fits else ()
            yield Sentence(subject, main, relative)
            named += _named([*main, *relative])
        waiting += reversed(named)


def _runs(
    found: list[Statement], being: Being | None, untold: Mapping[str, list[Statement]]
) -> Iterator[tuple[Statement, ...]]:
    """The statements in sentences of even length, each ending where an object has more to tell."""
    hosts = {statement.last.entity.id: statement for statement in found}

    def leads_on(statement: Statement) -> bool:
        id = statement.last.entity.id
        return id in untold and hosts[id] is statement

    found = sorted(found, key=leads_on)
    most = MOST_WITH_PRONOUN if being == "thing" else MOST_WITHOUT_PRONOUN
    while found:
        size = ceil(len(found) / ceil(len(found) / most))
        size = next((at for at, s in enumerate(found[:size], 1) if leads_on(s)), size)
        run, found = found[:size], found[size:]
        verbs = [s for s in run if not _is_attribute(s)]
        attributes = [s for s in run if _is_attribute(s)]
        if being == "thing":
            if leads_on(run[-1]) and verbs and not _is_attribute(run[-1]):
                yield (*attributes, *verbs)
            elif len(verbs) > 1 and attributes:
                yield tuple(verbs)
                found = attributes + found
            else:
                yield (*verbs, *attributes)
        elif verbs and not (leads_on(run[-1]) and _is_attribute(run[-1])):
            # With no pronoun for "its", attributes hang on the name: "Ann, whose age is 30, ...".
            yield (*attributes, *verbs)
        else:
            yield from filter(None, (tuple(verbs), tuple(attributes[:-2]), tuple(attributes[-2:])))


def _can_be_relative(found: list[Statement], being: Being | None) -> bool:
    """`whose` fits anything, but to choose `who` or `which` the being must be known."""
    return 0 < len(found) <= MOST_IN_RELATIVE and (bool(being) or all(map(_is_attribute, found)))


def _is_attribute(statement: Statement) -> bool:
    return bool(statement.wording.attribute)


def _named(found: list[Statement]) -> list[str]:
    return [said.entity.id for s in found for said in (*s.objects, *s.extras)]
