"""Which facts share a sentence, in what order, and which become relative clauses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, takewhile
from math import ceil
from typing import Literal

from nlgkit import english, facts
from nlgkit.discourse.aggregation import (
    Message,
    aggregate,
    by_verb,
    in_order_of_life,
    is_record,
    messages,
    order,
    rejoined,
    share_subjects,
    with_actions,
)
from nlgkit.discourse.folding import folded
from nlgkit.discourse.grouping import distinct_relations, in_order, is_named
from nlgkit.discourse.joining import join, position
from nlgkit.discourse.parts import Mention, Plan, Predicate, Reference, Role, Setting, Statement
from nlgkit.discourse.referring import is_person, refer
from nlgkit.english.verbs import is_past, lemma, plural_verb
from nlgkit.errors import UsageError
from nlgkit.facts.predicates import listed
from nlgkit.facts.tidying import TITLE, is_nameless, tidied
from nlgkit.scene import Entity, Relation, Scene

# More than these in a relative clause, and the reader loses the sentence.
MOST_IN_RELATIVE = {"names": 4, "things": 2}
# Each has a clause of its own.
_MOST_ATTRIBUTES = 3


@dataclass(frozen=True)
class Style:
    """How much goes into one sentence. The numbers were tuned on WebNLG's dev set."""

    #: Messages in a sentence. With one, only facts that would read the same are joined.
    most: int = 3
    #: The same for a subject with no pronoun, whose name each new sentence must repeat.
    most_without_pronoun: int = 3
    #: Whether an object's own facts follow it, in a relative clause.
    relatives: bool = False
    #: When a subject's own facts hang on it: `Ann, whose age is 30,`. They are `needed` where
    #: the name would otherwise come twice in one sentence.
    asides: Literal["never", "needed", "always"] = "never"
    #: Whether a comma may stand for a predicate, where people let it: `in Lima, Peru`.
    commas: bool = False
    #: Whether the place that holds everything frames the text.
    setting: bool = True
    #: Which way to cover a subject's facts with joined wordings, from 0 for the likeliest.
    cover: int = 0


GROUPED = Style()


def plan(scene: Scene, *, inventory: bool = False, phrases: facts.Phrases | None = None) -> Plan:
    """Plan a text that states every fact of the scene, grouped by subject.

    Each entity is introduced where it first comes up, and those in no relation open or close the
    text. With `inventory`, the opening counts all of them instead, and the statements refer back.
    """
    phrases = phrases or facts.Phrases()
    return refer(draft(scene, phrases, GROUPED), phrases, inventory=inventory)


def arrange(
    scene: Scene,
    sentences: Iterable[Iterable[Relation]],
    phrases: facts.Phrases | None = None,
    *,
    also: Iterable[Entity] = (),
) -> Plan:
    """The plan that gives each list of relations a sentence, and then mentions those in `also`.

    Neighbours with one subject share it, and a fact about the last object is a relative clause.
    An entity's action goes with the first facts about it, or else has a sentence after them all.
    """
    phrases = phrases or facts.Phrases()
    beings = facts.beings(scene, phrases)
    said: list[Statement] = []
    also, known = tuple(also), set(scene.relations)
    named: dict[Entity, bool] = {}  # whether its action has had its turn
    if strays := [entity for entity in also if entity not in scene.entities]:
        raise UsageError(f"also= takes the scene's entities, not {strays[0]!r}")
    for sentence in sentences:
        relations = list(sentence) if isinstance(sentence, Iterable) else [None]
        if not all(isinstance(r, Relation) and r in known for r in relations):
            raise UsageError(f"a sentence is a list of the scene's relations, not {sentence!r}")
        role: Role = "main"
        host = None
        found = messages(scene, relations, phrases, beings)
        for subjects, run in groupby(found, key=lambda message: message.subjects):
            own = with_actions(list(run), [] if named.get(subjects[0]) else subjects)
            named = {
                **dict.fromkeys((m.objects[0] for m in own), False),
                **named,
                subjects[0]: True,
            }
            own = aggregate(own, phrases, ())
            if host and subjects == host.named[-1:] and _can_nest(host, own, beings):
                role = "relative"
            said += statements(sorted(own, key=_is_attribute), role)
            host = None if role == "relative" else sorted(own, key=_is_attribute)[-1]
            role = "and"
    for message in with_actions([], dict.fromkeys(e for e in (*named, *also) if not named.get(e))):
        said += statements([message], "main")
    idle = (entity for entity in also if not entity.action)
    return refer(Plan(None, (), (), tuple(said), bare(idle), scene), phrases)


def draft(scene: Scene, phrases: facts.Phrases, style: Style) -> Plan:
    """A plan of every fact, whose mentions are yet to be worded by `refer`."""
    scene = tidied(scene)
    found = in_order(scene)
    relations = distinct_relations(scene)
    setting = _setting(scene) if style.setting else None
    if setting:
        found = [group for group in found if group.members != setting.place.entities]
        relations = tuple(r for r in relations if r.object != setting.place.entities[0].id)
    setting = setting or _titled(scene)
    related = {id for r in relations for id in (r.subject, r.object)}
    related.update([TITLE] if setting else [])
    related.update(entity.id for group in found for entity in group.members if entity.action)
    leading = list(takewhile(lambda g: related.isdisjoint(e.id for e in g.members), found))
    opening = [entity for group in leading for entity in group.members]
    entities = [entity for group in found[len(leading) :] for entity in group.members]
    closing = [entity for entity in entities if entity.id not in related]

    # A photo is told from its most salient entity, and a fact sheet from its root.
    objects, counts = {r.object for r in relations}, Counter(r.subject for r in relations)
    if facts.is_factual(scene):
        entities.sort(
            key=lambda entity: (entity.id != TITLE, entity.id in objects, -counts[entity.id])
        )
    elif style.relatives:
        entities.sort(key=lambda entity: entity.id in objects)
    said = _Teller(scene, relations, entities, phrases, style).statements()
    return Plan(setting, bare(opening), (), tuple(said), bare(closing), scene)


def bare(entities: Iterable[Entity]) -> tuple[Mention, ...]:
    """Drafts of mentions."""
    return tuple(Mention((entity,), entity.noun) for entity in entities)


def statements(found: Sequence[Message], role: Role) -> Iterator[Statement]:
    """Drafts for one subject's messages. Verbs share a statement, and an attribute has its own."""
    for _, run in groupby(
        enumerate(found), key=lambda pair: _is_attribute(pair[1]) and -1 - pair[0]
    ):
        first, *others = (message for _, message in run)
        wording = first.wording
        plural = english.is_plural(wording.attribute) or plural_verb(wording.verb) == wording.verb
        plural &= wording.verb == "were" or not is_past(wording.verb)
        predicates = tuple(
            replace(_predicate(part), shares_object=part is not message)
            for message in (first, *others)
            for part in (*message.twins, message)
        )
        subject = Reference(bare(first.subjects))
        yield Statement(subject, predicates, plural, wording.attribute, wording.link, role)
        role = "and" if role == "main" else role


def _predicate(message: Message) -> Predicate:
    verb, before, after = message.wording.verb, message.wording.before, message.wording.after
    return Predicate(
        *(verb, before, Reference(bare(message.objects)), after, lemma(verb), is_past(verb)),
        name=message.name,
        extras=tuple(replace(_predicate(extra), before=joint) for joint, extra in message.extras),
        wordings=message.wordings,
        value=message.wording.value,
        folded=tuple(map(_predicate, message.folded)),
        action=message.action,
    )


def _setting(scene: Scene) -> Setting | None:
    """The one place that holds everything, if saying so states all of its relations."""
    nouns = Counter(english.spelling(entity.noun).casefold() for entity in scene.entities)
    places = [e for e in scene.entities if e.kind == "stuff" and e.noun in english.PLACES]
    if len(places) != 1 or len(nouns) == 1 or nouns[places[0].noun] > 1 or facts.is_factual(scene):
        return None
    [place] = places
    relations = [r for r in scene.relations if place.id in (r.subject, r.object)]
    predicates = {relation.predicate for relation in relations}
    if any(r.subject == place.id for r in relations) or predicates not in (set(), {"in"}, {"on"}):
        return None
    if not relations:
        return framing(place)
    # A photo is all of one place. In written triples, what is not put there may be elsewhere.
    things = {entity.id for entity in scene.entities if entity.kind == "thing"}
    holds_all = scene.size or things <= {r.subject for r in relations}
    return Setting(relations[0].predicate, bare([place])[0]) if holds_all else None


def _titled(scene: Scene) -> Setting | None:
    """A table's title frames all its facts. `for` suits a person or a team, as `in` would not."""
    title = next((entity for entity in scene.entities if entity.id == TITLE), None)
    if not (title and scene.relations):
        return None
    words = english.spelling(title.noun).lower().split()
    if words[1:2] == ["of"] and words[0] in ("list", "table"):
        return Setting("in", Mention((), f"the {words[0]}{title.noun[len(words[0]) :]}"))
    is_event = words[1:] and (words[0][:4].isdigit() or words[-1] in listed("heads", "contests"))
    is_event = is_event and words[0] != "the" and "for" not in words
    return Setting("in" if is_event else "for", Mention((), "the " * bool(is_event) + title.noun))


def framing(place: Entity) -> Setting:
    # Not "on a street, a car is on a road".
    return Setting(
        "in", Mention((place,), "street scene" if place.noun == "street" else place.noun)
    )


class _Teller:
    """Stays with a subject while there is more to say, then turns to what it named."""

    def __init__(
        self,
        scene: Scene,
        relations: Sequence[Relation],
        entities: Sequence[Entity],
        phrases: facts.Phrases,
        style: Style,
    ) -> None:
        self._style, self._phrases = style, phrases
        self._beings = facts.beings(scene, phrases) if facts.is_factual(scene) else {}
        rank = {entity.id: at for at, entity in enumerate(entities)}
        found = with_actions(messages(scene, relations, phrases, self._beings), entities)
        subjects = {relation.subject for relation in relations if style.relatives}
        found = share_subjects(found, rank, unlike=style.most > 1)
        shared: dict[tuple[Entity, ...], list[Message]] = {}
        for message in sorted(found, key=lambda m: (rank[m.subjects[0].id], -len(m.subjects))):
            shared.setdefault(message.subjects, []).append(message)
        #: For each entity, the messages of each set of subjects that it leads.
        self._untold: dict[Entity, list[list[Message]]] = {}
        for (first, *_), own in shared.items():
            own.sort(key=lambda message: order(message, phrases, subjects))
            if style.most > 1:
                joined, own = join(own, phrases, style.cover)
                own = folded(aggregate(own, phrases, subjects, commas=style.commas), phrases)
                if joined:
                    own = sorted((*joined, *own), key=lambda message: position(message, phrases))
                elif is_named(first):
                    own = by_verb(own, phrases)
            else:
                own = rejoined(own)
            self._untold.setdefault(first, []).append(own)

    def statements(self) -> Iterator[Statement]:
        waiting = list(self._untold)[::-1]
        while waiting:
            named: list[Entity] = []
            for own in self._untold.pop(waiting.pop(), ()):
                subjects = own[0].subjects
                person = None if subjects[1:] else is_person(subjects[0], self._beings)
                for at, (asides, main) in enumerate(self._sentences(own, person)):
                    relatives = self._relatives(main[-1])
                    if len(main) == 1 and not (asides or relatives or (at and person is False)):
                        main = [_on_its_own(main[0])]
                    yield from statements(asides, "aside")
                    yield from statements(main, "main")
                    yield from statements(relatives, "relative")
                    named += (e for message in (*asides, *main, *relatives) for e in message.named)
            waiting += reversed(named)

    def _sentences(
        self, found: list[Message], person: bool | None
    ) -> Iterator[tuple[list[Message], list[Message]]]:
        """Asides and main messages, in sentences of even length."""
        style, has_pronoun = self._style, person is False
        most = style.most if has_pronoun else style.most_without_pronoun
        # Only the first sentence has the name for them to hang on.
        [subject, *_] = found[0].subjects
        is_long = is_record(found, self._phrases)
        asides = "never" if is_nameless(subject) or is_long else style.asides
        eager = asides == "always" and is_named(subject)
        hosts = {message.named[-1]: message for message in found}

        def leads_on(message: Message) -> bool:
            """A sentence ends where an object has more to tell."""
            last = message.named[-1]
            return style.relatives and last in self._untold and hosts[last] is message

        # After "its size is 5", "it" is in doubt, so with several sentences the verbs go first.
        if has_pronoun and len(found) > most:
            found = sorted(found, key=_is_attribute)
        found = in_order_of_life(sorted(found, key=leads_on))
        if is_long and not has_pronoun and not any(map(leads_on, found)):
            # The verbs share the name, and then the attributes do: see `refer`.
            for same, limit in ((False, most), (True, min(most, _MOST_ATTRIBUTES))):
                left = [message for message in found if _is_attribute(message) == same]
                while left:
                    size = ceil(len(left) / ceil(len(left) / limit))
                    yield [], left[:size]
                    left = left[size:]
            return
        # Asides need a verb to lead to, so one is brought forward into the first sentence.
        verb = next((m for m in found if not (_is_attribute(m) or leads_on(m))), None)
        if eager and verb:
            found.sort(key=lambda message: message is not verb)
        while found:
            size = ceil(len(found) / ceil(len(found) / most))
            size = next((at for at, m in enumerate(found[:size], 1) if leads_on(m)), size)
            weights = accumulate(1 + len(message.folded) for message in found[:size])
            size = max(1, sum(weight <= most + 1 for weight in weights))
            run, found = found[:size], found[size:]
            verbs = [message for message in run if not _is_attribute(message)]
            attributes = [message for message in run if _is_attribute(message)]
            last = run[-1] if leads_on(run[-1]) else None
            needed = asides != "never" and (not has_pronoun or last in verbs)
            if eager and verbs[1:] and person is not None and not (attributes or last):
                yield verbs[:1], verbs[1:]
            elif verbs and (eager or needed) and last not in attributes:
                yield attributes, verbs
            elif not has_pronoun:
                # Each clause repeats the name, so two short ones are enough.
                if verbs[1:] or (verbs and last):
                    yield [], verbs
                    verbs = []
                clauses = verbs + attributes
                for end in range(len(clauses) % 2 or 2, len(clauses) + 1, 2):
                    yield [], clauses[max(end - 2, 0) : end]
            elif len(verbs) > 1 and attributes:
                yield [], verbs
                found = attributes + found
            else:
                yield [], verbs + attributes
            eager = False

    def _relatives(self, host: Message) -> list[Message]:
        """All the facts of the host's last object, if they fit in a relative clause."""
        last = host.named[-1]
        own, *shared = self._untold.get(last) or [[]]
        fits = own and not shared and own[0].subjects == (last,)
        if self._style.relatives and fits and _can_nest(host, own, self._beings):
            return sorted(self._untold.pop(last)[0], key=_is_attribute)
        return []


def _can_nest(host: Message, own: Sequence[Message], beings: Mapping[str, str]) -> bool:
    """`whose` fits anything, but to choose `who` or `which` the being must be known."""
    [subject] = own[0].subjects
    if host.last.wording.value is not None or host.last.wording.after:
        return False
    # In a list of things, the last named need not be the last written.
    if host.wording.after or (not all(map(is_named, host.objects)) and host.objects[1:]):
        return False
    most = MOST_IN_RELATIVE["names" if is_named(subject) else "things"]
    has_pronoun = is_person(subject, beings) is not None or all(map(_is_attribute, own))
    return len(own) <= most and has_pronoun and subject not in host.subjects


def _on_its_own(message: Message) -> Message:
    """With no subject to share, the best wording will do, be it an attribute."""
    upright = (wording for wording in message.wordings if not wording.inverted)
    return replace(message, wording=next(upright, message.wording))


def _is_attribute(message: Message) -> bool:
    return bool(message.wording.attribute)
