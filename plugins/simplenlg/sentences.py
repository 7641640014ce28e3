"""Choosing each sentence's construction: existential, plain, or with a relative clause."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence

from nlgkit import english
from nlgkit.discourse import Mention, Plan, Statement
from nlgkit.plugins.simplenlg.specs import Spec, Specs


class Sentences:
    def __init__(self) -> None:
        self._specs = Specs()

    def of(self, plan: Plan) -> Iterator[str]:
        specs = self._specs
        clauses = [
            *self._introductions(plan.opening, also=False),
            *self._statements(plan.statements, turn_for_there=not plan.opening),
            *self._introductions(plan.closing, also=True),
        ]
        if not clauses:
            clauses = [
                specs.existential(
                    [Mention((), "objects", "no", modifiers=("recognized",), plural=True)]
                )
            ]
        if plan.setting:
            place = specs.noun_phrase(plan.setting.place)
            clauses[0].addFrontModifier(specs.preposition(plan.setting.preposition, place))
        return map(specs.realise, clauses)

    def _introductions(self, mentions: Sequence[Mention], *, also: bool) -> Iterator[Spec]:
        """`There is` suits what is new to the reader, and not `the sky` or a name."""
        specs = self._specs
        named = [m for m in mentions if not m.new]
        unique = [m for m in mentions if m.new and m.determiner == "the"]
        if new := [m for m in mentions if m.new and m.determiner != "the"]:
            if also:
                # "There are also two books and a cup" agrees on any reading.
                new.sort(key=lambda mention: not mention.plural)
            yield specs.existential(new, also=also)
        for mention in unique:
            colour = english.join(english.adjectives(mention.modifiers)) or "visible"
            yield specs.simple_clause(f"the {mention.noun}", "be", colour)
        if named:
            clause = specs.simple_clause("the facts", "mention", specs.noun_phrases(named))
            if also:
                clause.addPreModifier("also")
            yield clause

    def _statements(self, statements: Sequence[Statement], turn_for_there: bool) -> Iterator[Spec]:
        waiting = deque(statements)
        while waiting:
            statement, relative = waiting.popleft(), None
            if waiting and _can_be_relative(waiting[0], statement):
                relative = self._specs.relative_clause(waiting.popleft())
            # Never twice running, which would drone.
            turn_for_there = turn_for_there and _can_be_existential(statement)
            if turn_for_there:
                yield self._specs.existential_with_places(statement, relative)
            else:
                yield self._specs.clause(statement, relative)
            turn_for_there = not turn_for_there


def _can_be_existential(statement: Statement) -> bool:
    """One new phrase and where it is. `A cow and a sheep are ...` reads better as it stands."""
    first, *others = statement.subject.mentions
    if others or statement.attribute or not first.new or first.determiner == "the":
        return False
    return all(predicate.is_place for predicate in statement.predicates)


def _can_be_relative(statement: Statement, host: Statement) -> bool:
    """Whether the statement is about the one phrase that ends the host, and both are short."""
    last = host.predicates[-1]
    return (
        statement.subject.entities == last.object.entities
        and statement.subject.entities != host.subject.entities
        and len(last.object.mentions) == 1
        and statement.subject.relative_pronoun is not None
        and not (statement.attribute or last.after)
        and len(host.predicates) + len(statement.predicates) <= 3
    )
