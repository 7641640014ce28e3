"""The wordings of a plan as captions, without a main verb, in the words that captions use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from nlgkit import english
from nlgkit.discourse import MainClause, Mention, Plan, Predicate, Statement

if TYPE_CHECKING:
    from nlgkit.discourse.usage import CaptionUsage, NounUsage

Slot = Sequence[str]

# A wording is a candidate when it is at least this common beside the commonest.
RIVAL = 0.65
# The noun itself is the least ambiguous of its names, and counts this many times.
OWN_NAME = 2
# The share of a noun's mentions that a collective needs, to be usual for it.
COLLECTIVE = 0.015
# One thing that fills this share of the photo, with no sky in sight, is seen close up.
CLOSE_UP = 0.6

_SUPPORTS = ("on", "in")
_GROUNDS = (*_SUPPORTS, "at")
_WEARING = "wearing"
# What moves in a field also moves through it, and what moves on a road moves down it.
_MOVING = ("running", "walking", "driving", "traveling", "riding", "skiing", "hiking")
_ALONG = {"in": "through", "on": "down"}
_PATHS = {
    "in": ("grass", "field", "snow", "water", "forest"),
    "on": ("street", "road", "sidewalk", "tracks", "path", "trail", "highway"),
}


def suit(plan: Plan) -> bool:
    """Whether the plan needs no main verb: `a cat on a couch`, `a person riding a horse`."""
    predicates = (p for s in plan.statements for p in s.predicates)
    verbless = all(p.is_place or p.action or _is_progressive(p) for p in predicates)
    says_something = plan.opening or plan.statements or plan.closing or plan.setting
    return (
        bool(says_something)
        and verbless
        and not (plan.factual or any(s.attribute for s in plan.statements))
    )


def _is_progressive(predicate: Predicate) -> bool:
    """By its ending, since no list has every verb."""
    return predicate.verb in ("is", "are") and predicate.before.partition(" ")[0].endswith("ing")


class Captions:
    def __init__(self, plan: Plan, usage: CaptionUsage, verbs: bool) -> None:
        self._plan, self._usage, self._verbs = plan, usage, verbs
        # A writer's nouns and prepositions are kept. A front end's are only labels.
        self._photo = any(entity.box for entity in plan.scene.entities)
        written = (s.subject for s in plan.statements if s.role != "relative")
        objects = (p.object for s in plan.statements for p in s.predicates)
        mentions = (m for reference in (*written, *objects) for m in reference.mentions)
        self._uses = Counter(m.lemma for m in (*mentions, *plan.opening, *plan.closing))

    def sentences(self) -> list[list[Slot]]:
        plan = self._plan
        found = [clauses for clauses in plan.sentences if not _is_backdrop(clauses[0].statement)]
        loose = self._nouns((*plan.opening, *plan.closing))
        if not found:
            lattices = [self._listed(loose)]
        else:
            lattices = [self._sentence(clauses) for clauses in found]
            if self._photo and plan.opening and len(found) == 1 and not plan.closing:
                lattices[0] = [*loose, ("and",), *lattices[0]]
            elif loose:
                lattices[-1] += [_with(lattices[-1], pause=True), *loose]
            if plan.setting:
                lattices[0] += [
                    (plan.setting.preposition,),
                    self._noun(plan.setting.place, grounded=True),
                ]
        for statement in filter(_is_backdrop, plan.statements):
            behind = self._nouns(statement.subject.mentions)
            lattices[-1] += [_with(lattices[-1]), *behind, (statement.predicates[0].name,)]
        return lattices

    def _listed(self, nouns: list[Slot]) -> list[Slot]:
        """`A kitchen with a table`, `A close up of a cat`, `A cow and a sheep`."""
        plan = self._plan
        if plan.setting:
            return [self._noun(plan.setting.place), *([("with",), *nouns] if nouns else ())]
        entities = [
            entity for mention in (*plan.opening, *plan.closing) for entity in mention.entities
        ]
        skyless = all(entity.noun != "sky" for entity in plan.scene.entities)
        if len(entities) == 1 and entities[0].kind == "thing" and skyless and not plan.statements:
            (x0, y0, x1, y1), (width, height) = (
                entities[0].box or (0,) * 4,
                plan.scene.size or (0, 0),
            )
            if abs((x1 - x0) * (y1 - y0)) >= CLOSE_UP * width * height > 0:
                return [("a close up of",), *nouns]
        return nouns

    def _sentence(self, clauses: Sequence[MainClause]) -> list[Slot]:
        slots: list[Slot] = []
        for statement, _, relatives in clauses:
            if _is_backdrop(statement):
                continue
            leads, known = not slots, not statement.subject.mentions[0].new
            if not leads:
                slots.append(_with(slots, pause=True) if known else (", and",))
            slots += self._nouns(statement.subject.mentions)
            if leads and known:
                # What is known needs a verb, to be news: "The horse is on the grass".
                slots.append((statement.predicates[0].verb,))
            slots += self._relations(statement)
            for relative in relatives:
                # After "a dog under a couch and near a cat", "on a bed" could be the dog's.
                placing = [p for p in statement.predicates if _sense(p) != _WEARING]
                if placing[1:] or relative.predicates[1:]:
                    pronoun = relative.subject.relative_pronoun or "which"
                    slots.append((f", {pronoun} {relative.predicates[0].verb}",))
                slots += self._relations(relative)
        return slots

    def _relations(self, statement: Statement) -> Iterator[Slot]:
        before, is_acting = None, False
        for predicate in statement.predicates:
            grounded = _sense(predicate) in _GROUNDS
            on_stuff = all(entity.kind == "stuff" for entity in predicate.object.entities)
            # "On a couch near a window" and "with a board in the water" need no "and".
            follows = before == _WEARING or (before in _SUPPORTS and _sense(predicate) == "near")
            follows |= self._photo and is_acting and predicate.is_place
            if before and not (follows or (self._photo and on_stuff)):
                yield ("and",)
            if predicate.value and predicate.action:
                yield (predicate.value,)
            else:
                yield self._join(statement, predicate)
                yield from self._nouns(predicate.object.mentions, grounded=grounded)
            before, is_acting = _sense(predicate) or predicate.action, bool(predicate.action)

    def _join(self, statement: Statement, predicate: Predicate) -> Slot:
        """In a photo, a preposition may be any synonym that is usual for the two nouns."""
        pairs = {
            (a.noun, b.noun) for a in statement.subject.entities for b in predicate.object.entities
        }
        if not (self._photo and pairs):
            return (predicate.before,)
        sense = _sense(predicate)
        if sense == _WEARING:
            return ("in", _WEARING) if self._verbs else ("in",)
        counts = self._usage.likeliest_pair(*min(pairs)).prepositions
        if not (predicate.is_place or predicate.action or self._verbs):
            return predicate.before.split()[1:2] or _rivals(counts)[:1] or ("with",)
        fitting = {w: n for w, n in counts.items() if (english.preposition_group(w) or w) == sense}
        words = _rivals(fitting) or (_after_action(predicate),)
        if sense in _SUPPORTS and min(pairs)[1] == "grass":
            words = _SUPPORTS  # they mean the same here, and the language model knows the habit
        if predicate.action in _MOVING and sense in _ALONG:
            words = (*words, _ALONG[sense]) if min(pairs)[1].endswith(_PATHS[sense]) else words
        return [f"{predicate.action} {word}".lstrip() for word in words]

    def _nouns(self, mentions: Sequence[Mention], *, grounded: bool = False) -> list[Slot]:
        """`a`, `a and b`, `a, b and c`."""
        slots: list[Slot] = []
        for count, mention in enumerate(mentions, 1):
            if slots:
                slots.append(("and",) if count == len(mentions) else (",",))
            slots.append(self._noun(mention, grounded=grounded))
        return slots

    def _noun(self, mention: Mention, *, grounded: bool = False) -> Slot:
        """`a brown horse`, `a herd of sheep`, `trees`; after `on` or `in`, `the grass`."""
        if not mention.entities or mention.reflexive:
            return (str(mention),)
        entity = mention.entities[0]
        usage = self._usage.noun(entity.noun)
        is_label = self._photo and not entity.subtype
        names = _names(entity.noun, usage) if is_label else (english.spelling(entity.narrowest),)
        # A noun that comes back must keep its name.
        names = names[: None if self._uses[mention.lemma] <= 1 else 1]
        return [way for name in names for way in self._phrases(mention, name, usage, grounded)]

    def _phrases(self, mention: Mention, name: str, usage: NounUsage, grounded: bool) -> Slot:
        many = mention.lemma != mention.noun or (mention.plural and not mention.unit)
        mention = replace(mention, noun=english.plural(name) if many else name)
        words = english.modified(mention.noun, mention.modifiers)
        if mention.number == "several":
            return _collected(words, usage) or (str(mention),)
        is_stuff = mention.entities[0].kind == "stuff" and (self._photo or english.is_mass(name))
        if mention.number or not (mention.new and is_stuff):
            return (str(mention),)
        if grounded or english.determiner(name) == "the":
            articles = {"a": english.article(words), "the": "the"}
            if english.is_mass(name) and not mention.modifiers:  # "a blue sky", but not "a sky"
                del articles["a"]
            usual = _rivals({form: n for form, n in usage.forms.items() if form in articles})
            return [f"{articles[form]} {words}" for form in usual] or (str(mention),)
        if english.is_mass(name):
            return (self._photo and _collected(words, usage)) or (str(mention),)
        if "plural" in _rivals(usage.forms):
            return (english.modified(english.plural(name), mention.modifiers),)
        return (str(mention),)


def _is_backdrop(statement: Statement) -> bool:
    return statement.predicates[0].name == "in the background"


def _sense(predicate: Predicate) -> str:
    words = _after_action(predicate)
    return english.preposition_group(words) or words


def _after_action(predicate: Predicate) -> str:
    return predicate.before.removeprefix(predicate.action).lstrip()


def _with(slots: Sequence[Slot], *, pause: bool = False) -> Slot:
    """What adds a noun to a caption. A second `with` would drone."""
    withs = [at for at, slot in enumerate(slots) if slot[0].removeprefix(", ") == "with"]
    if not withs:
        return (", with" if pause else "with",)
    return (", and" if withs[-1] < len(slots) - 2 else "and",)


def _rivals(counts: Mapping[str, int]) -> Slot:
    """The commonest words, commonest first."""
    least = RIVAL * max(counts.values(), default=0)
    return [word for word, count in Counter(counts).most_common() if count >= least]


def _names(noun: str, usage: NounUsage) -> Slot:
    """Only names that mean the noun itself: a road is not always a street."""
    allowed = {noun} | set(english.forms(noun)) - english.NOUNS.keys()
    counts = {name: count for name, count in usage.names.items() if name in allowed}
    counts[noun] = OWN_NAME * counts.get(noun, 0)
    return list(map(english.spelling, _rivals(counts)))


def _collected(words: str, usage: NounUsage) -> Slot:
    usual = {word: n for word, n in usage.collectives.items() if n >= COLLECTIVE * usage.mentions}
    return [f"{english.indefinite(word)} of {words}" for word in _rivals(usual)]
