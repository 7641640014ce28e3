"""Aggregation: facts folded into as few messages as say them all."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from nlgkit import english
from nlgkit.discourse.grouping import action_of, is_named
from nlgkit.english.verbs import is_participle, is_past
from nlgkit.english.vocabulary import is_preposition
from nlgkit.facts import Phrases, Wording
from nlgkit.facts.beings import is_someone
from nlgkit.facts.descriptions import is_category
from nlgkit.facts.phrases import Being, Company
from nlgkit.facts.predicates import PREPOSITIONS, predicate_words
from nlgkit.facts.rules import plainly
from nlgkit.facts.tidying import is_nameless, list_of
from nlgkit.facts.values import WHEN, sort_of
from nlgkit.scene import NAMELESS, Entity, Relation, Scene

# How many messages back to look for one to extend; it keeps a huge scene linear.
_REACH = 12
# So few messages read well in any order.
_FEW = 5
_FROM_TO = (Wording("is", "from"), Wording("is", "to"))
# With nothing after it, an action may need a word more.
_ALONE = {"lying": "lying down"}
_DEAD = ("dead", "deceased")
# Where a thing is comes before what it is next to.
_PREPOSITION_ORDER = {"on": 0, "in": 0, "near": 2}


@dataclass(frozen=True)
class Message:
    """One verb phrase, with whom it is said of. `name` is the relation's predicate."""

    subjects: tuple[Entity, ...]
    name: str
    wording: Wording
    objects: tuple[Entity, ...]
    #: Every wording that fits, best first, so long as the message is a single fact.
    wordings: tuple[Wording, ...] = ()
    #: Those that come first, and have the same object: `was written`, before `and directed by`.
    twins: tuple[Message, ...] = ()
    #: What follows, each after a comma or its preposition: `, Ohio`, `on May 1, 1900`.
    extras: tuple[tuple[str, Message], ...] = ()
    #: The further facts that its wording states.
    folded: tuple[Message, ...] = ()
    #: The subjects' action, if its wording states that. An action alone has its doer for an object.
    action: str = ""

    @property
    def last(self) -> Message:
        """The part that ends it."""
        return self.extras[-1][1] if self.extras else self

    @property
    def named(self) -> tuple[Entity, ...]:
        folded = (entity for part in self.folded for entity in part.named)
        return (*folded, *self.objects, *(e for _, extra in self.extras for e in extra.objects))


def messages(
    scene: Scene, relations: Sequence[Relation], phrases: Phrases, beings: Mapping[str, Being]
) -> list[Message]:
    """A message a fact, in the order in which people give the facts of one subject."""
    own, incoming = defaultdict(set), defaultdict(set)
    kinds, dead = set(), set()
    for relation in relations:
        if is_category(phrases.upright(relation.predicate, scene.entity(relation.object))):
            kinds.add(relation.subject)
        if _is_death(relation.predicate, scene.entity(relation.object)):
            dead.add(relation.subject)
        own[relation.subject].add(relation.predicate)
        incoming[relation.object].add(relation.predicate)
    found = []
    for relation in relations:
        subject, object = scene.entity(relation.subject), scene.entity(relation.object)
        company = Company(
            own[subject.id], incoming[subject.id], beings.get(subject.id), subject.id in kinds
        )
        wordings = phrases.fitting(relation.predicate, object, company)
        if subject.id in dead:
            wordings = tuple(replace(w, verb="was") if is_category(w) else w for w in wordings)
        if is_nameless(subject) and subject.noun != NAMELESS:
            # DART's placeholder is the table, and no verb is true of that.
            wordings = (plainly(relation.predicate, object),)
        upright = [wording for wording in wordings if not wording.inverted]
        # A verb phrase can share its subject with others; an attribute cannot.
        shared = next((wording for wording in upright if not wording.attribute), upright[0])
        found.append(Message((subject,), relation.predicate, shared, (object,), wordings))
    return found


def with_actions(found: Sequence[Message], doers: Iterable[Entity]) -> list[Message]:
    """An action takes the place of a bare `is`: `is lying on a couch`. Or it stands alone."""
    found = list(found)
    places: dict[Entity, int] = {}
    for at, message in enumerate(found):
        wording, [doer, *_] = message.wording, message.subjects
        is_bare = wording == Wording("is", wording.before) and is_preposition(wording.before)
        known = places.get(doer)
        if is_bare and (known is None or _rank(message) < _rank(found[known])):
            places[doer] = at
    for doer in doers:
        if action := action_of(doer):
            if doer in places:
                own = found[places[doer]]
                wording = Wording("is", f"{action} {own.wording.before}")
                found[places[doer]] = replace(own, wording=wording, wordings=(), action=action)
            else:
                wording = Wording("is", value=_ALONE.get(action, action))
                found.append(Message((doer,), action, wording, (doer,), action=action))
    return found


def _rank(message: Message) -> int:
    return _PREPOSITION_ORDER.get(english.preposition_group(message.wording.before) or "", 1)


def _is_death(predicate: str, object: Entity) -> bool:
    """Whoever has a date or place of death "was" a pilot."""
    words = {*predicate_words(predicate)}
    return bool(words & {"death", "died"}) and (sort_of(object.noun) in WHEN or "place" in words)


def order(message: Message, phrases: Phrases, subjects: Container[str]) -> tuple[object, ...]:
    """A key for one subject's facts. An object with facts of its own goes last among equals."""
    position = phrases.usage(message.name).position
    if is_named(message.subjects[0]):
        return position, message.objects[0].id in subjects, not is_category(message.wording)
    return position, not message.action, message.wording.verb != "is", _rank(message)


def by_verb(found: Sequence[Message], phrases: Phrases) -> list[Message]:
    """A long record is told verb by verb, so that neighbours share theirs, and attributes last.

    An order that was learnt from people stays as it is.
    """
    if any(phrases.knows(message.name) for message in found):
        return list(found)
    if len(found) <= _FEW:
        # In "has a rating of 4 and 12 reviews", the count would seem part of the rating.
        had = iter(sorted(filter(_is_had, found), key=_shape))
        return [next(had) if _is_had(message) else message for message in found]
    runs: dict[str, list[Message]] = {}
    for message in found:
        runs.setdefault("" if message.wording.attribute else message.wording.verb, []).append(
            message
        )
    # People come last, so that no attribute seems to be theirs.
    attributes = sorted(runs.pop("", []), key=lambda m: is_someone(m.wording.attribute))
    runs.get("has", []).sort(key=_shape)
    return [*(message for run in runs.values() for message in run), *attributes]


def is_record(found: Sequence[Message], phrases: Phrases) -> bool:
    """Whether they are many, and all worded by rule."""
    return len(found) > _FEW and not any(phrases.knows(message.name) for message in found)


def _is_had(message: Message) -> bool:
    return message.wording.verb == "has" and not message.wording.attribute


def _shape(message: Message) -> int:
    """Counts and amounts, then phrases with an article, then the rest."""
    first = message.wording.before.partition(" ")[0]
    is_count = not first and (message.wording.value or "0")[0].isdigit()
    return 0 if is_count else 1 if first in ("a", "an", "the") else 2


def in_order_of_life(found: Sequence[Message]) -> list[Message]:
    """A death is never told before the birth, nor in one breath with `is deceased`."""
    death = next((at for at, m in enumerate(found) if m.wording.verb == "died"), None)
    if death is None:
        return list(found)
    births = [message for message in found[death:] if message.wording.before.startswith("born")]
    rest = (message for message in found[death:] if message not in births)

    def apart(message: Message) -> Message:
        is_said = message.wording == Wording("is") and message.objects[0].noun.lower() in _DEAD
        plain = plainly(message.name, message.objects[0])
        return replace(message, wording=plain, wordings=()) if is_said else message

    return list(map(apart, (*found[:death], *births, *rest)))


def share_subjects(
    found: Sequence[Message], rank: Mapping[str, int], *, unlike: bool
) -> list[Message]:
    """`Two sheep are near the tree`, and with `unlike` also `A cow and a sheep are`.

    A name with more to tell keeps its own text.
    """
    facts = Counter(message.subjects for message in found)

    def key(message: Message) -> Hashable:
        wording, [subject] = message.wording, message.subjects
        kind = unlike or (subject.narrowest, subject.modifiers)
        if message.action and wording.value and not is_named(subject):
            return wording, kind
        # "is a member of" would not stay right with more subjects.
        has_noun = wording.before.removeprefix("not ").partition(" ")[0] in ("a", "an", "the")
        is_equation = wording.verb in ("is", "was") and not wording.before
        fits = not (wording.attribute or wording.after or has_noun or is_equation)
        fits &= not _is_reflexive(message) and not (is_named(subject) and facts[subject,] > 1)
        fits &= not is_nameless(subject)
        return fits and (wording, message.objects, kind)

    def merge(same: Sequence[Message]) -> Message:
        subjects = sorted({m.subjects[0] for m in same}, key=lambda entity: rank[entity.id])
        return replace(same[0], subjects=tuple(subjects))

    return _merged(found, key, merge)


def aggregate(
    found: Sequence[Message], phrases: Phrases, subjects: Container[str], *, commas: bool = False
) -> list[Message]:
    """For one subject. With `commas`, `in Lima` and `in Peru` is `in Lima, Peru`."""

    def same_object(message: Message) -> Hashable:
        participle, _, preposition = message.wording.before.partition(" ")
        fits = _is_event(message) and is_participle(participle) and preposition in PREPOSITIONS
        return fits and (message.wording.verb, preposition, message.objects)

    def with_all_verbs(same: Sequence[Message]) -> Message:
        *twins, last = {message.wording: message for message in same}.values()
        return replace(last, twins=tuple(twins))

    def same_wording(message: Message) -> Hashable:
        wording = message.wording
        has_article = wording.before.rpartition(" ")[2] in ("a", "an")
        fits = is_named(message.objects[0]) or not (wording.after or has_article)
        fits &= wording.value is None and not message.folded
        # "in 1950" and "in Peru" only look alike.
        sort = _is_event(message) and _is_time(message), phrases.usage(message.name).lowercase
        verbs = tuple(twin.wording for twin in message.twins)
        return fits and not _is_reflexive(message) and (wording, verbs, sort)

    def same_words(message: Message) -> Hashable:
        """`status: Paid` and `paid: yes` are both `is paid`."""
        wording, [object, *others] = message.wording, message.objects
        is_plain = replace(wording, value=None) == Wording("is") and is_named(object) and not others
        return is_plain and (wording.value or phrases.complement(message.name, object))

    def once(same: Sequence[Message]) -> Message:
        return replace(same[0], folded=(*same[0].folded, *same[1:]))

    found = _merged(found, same_words, once)
    found = _merged(_merged(found, same_object, with_all_verbs), same_wording, _with_all_objects)
    return _extended(found, phrases, subjects, commas)


def rejoined(found: Sequence[Message]) -> list[Message]:
    """The items of a list were one fact, and share a message even where nothing else does."""

    def key(message: Message) -> Hashable:
        whole = message.wording.value is None and list_of(message.objects[0])
        return whole and (whole, message.wording)

    return _merged(found, key, _with_all_objects)


def _with_all_objects(same: Sequence[Message]) -> Message:
    objects = tuple(dict.fromkeys(message.objects[0] for message in same))
    wording = same[0].wording.pluralised() if len(objects) > 1 else same[0].wording
    twins = tuple(replace(twin, objects=objects) for twin in same[0].twins)
    return replace(same[0], wording=wording, objects=objects, twins=twins)


def _merged(
    found: Sequence[Message],
    key: Callable[[Message], Hashable],
    merge: Callable[[Sequence[Message]], Message],
) -> list[Message]:
    """Those with equal keys become one. One whose key is false stays alone."""
    alike: dict[Hashable, list[Message]] = {}
    for number, message in enumerate(found):
        alike.setdefault(key(message) or number, []).append(message)
    return [replace(merge(same), wordings=()) if same[1:] else same[0] for same in alike.values()]


def _extended(
    found: Sequence[Message], phrases: Phrases, subjects: Container[str], commas: bool
) -> list[Message]:
    """Adds to a message what needs only a comma or a preposition: `in Paris, France, in 1900`."""

    def extend(first: Message, second: Message) -> Message | None:
        if first.wording.after or second.wording.after or second.objects[1:] or second.twins:
            return None
        if first.wording.value is not None or second.wording.value is not None:
            return None
        ends = (first.last.name, first.last.objects[-1]), (second.name, second.objects[0])
        if commas and phrases.needs_only_comma(*ends):
            joint = ","
        elif _is_same_event(first, second) or (first.last.wording, second.wording) == _FROM_TO:
            joint = second.wording.before.rpartition(" ")[2]
        else:
            return None
        extras = (*first.extras, (joint, replace(second, extras=())), *second.extras)
        return replace(first, extras=extras, wordings=())

    def preference(way: Message) -> tuple[bool, bool]:
        """It should end where there is more to tell, or else, for want of a habit, on the time."""
        no_habit = phrases.usage(way.name).position == phrases.usage(way.last.name).position
        return way.named[-1].id in subjects, no_habit and _is_time(way.last)

    done: list[Message] = []
    for message in found:
        for at, earlier in enumerate(done[-_REACH:], max(len(done) - _REACH, 0)):
            if ways := list(filter(None, (extend(earlier, message), extend(message, earlier)))):
                done[at] = max(ways, key=preference)
                break
        else:
            done.append(message)
    return done


def _is_same_event(first: Message, second: Message) -> bool:
    """`died in Rome` and `died on May 1` are; `flies to Rome` and `flies from Oslo` need not be."""
    ours, theirs = first.wording, second.wording
    if first.twins or not (_is_event(first) and _is_event(second) and is_past(ours.verb)):
        return False
    start, _, preposition = ours.before.rpartition(" ")
    their_start, _, their_preposition = theirs.before.rpartition(" ")
    # One event has one time, and one object for each other preposition.
    taken = {_is_time(part) or joint for joint, part in ((preposition, first), *first.extras)}
    free = (_is_time(second) or their_preposition) not in taken
    return free and (ours.verb, start) == (theirs.verb, their_start)


def _is_event(message: Message) -> bool:
    """Whether it is a verb with its preposition, such as `was founded by` or `died in`."""
    plain = not (message.wording.attribute or message.wording.after)
    plain &= message.wording.value is None
    return plain and message.wording.before.rpartition(" ")[2] in PREPOSITIONS


def _is_time(message: Message) -> bool:
    return sort_of(message.objects[0].noun) in WHEN


def _is_reflexive(message: Message) -> bool:
    return message.objects[0] in message.subjects
