"""One sentence for a photo: a lead, what it is with, where it is, and what lies behind."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from nlgkit import english
from nlgkit.plugins.compose import nouns
from nlgkit.plugins.compose.nouns import Slot, rivals
from nlgkit.plugins.compose.topics import Topic, View
from nlgkit.plugins.compose.usage import BACKGROUND, PairUsage, Usage, sense

PARTNER = 0.2
THIRD = 0.2
CLOSE_UP = 0.4
MIN_SETTING = 0.04
MIN_BACKDROP = 0.1
ROOM_BIAS = 1.0
SUPPORTS = ("on", "in")


@dataclass(frozen=True)
class Captioner:
    usage: Usage
    verbs: bool
    view: View

    def lattice(self) -> list[Slot]:
        things = self.view.things
        if not things:
            return self._scenery()
        lead = things[0]
        others = [t for t in things[1:] if t.weight >= PARTNER * lead.weight]
        room = next(
            (t for t in self.view.stuff if t.noun in english.PLACES and self._hosts(t, lead)), None
        )
        if room:
            return [self._np(room), ("with",), *self._list([lead, *things[1:2]])]
        slots = []
        said = [lead]
        verbs = self.verbs
        if others:
            first, join, second = self._join(lead, others[0])
            said = [first, second]
            extra = [t for t in others[1:2] if t.weight >= THIRD * lead.weight]
            if extra and join == ("with",):
                slots = [self._np(first), join, *self._list([second, *extra])]
                said += extra
            else:
                slots = [self._np(first), join, self._np(second)]
            verbs = False
        else:
            slots = [self._np(lead)]
        ground = self._ground(said, verbs)
        if ground:
            slots += ground[1]
        if len(said) + bool(ground) < 3:
            slots += self._backdrop(said[0], ground and ground[0])
        if len(slots) == 1 and lead.area >= CLOSE_UP and lead.count == 1:
            slots.insert(0, ("a close up of",))
        return slots

    def _scenery(self):
        stuff = self.view.stuff
        return self._list(stuff[:3])

    def _np(self, t):
        u = self.usage.noun(t.noun)
        mods = [
            m for m in t.modifiers if m in english.COLOURS and not t.stuff or nouns.is_usual(m, u)
        ]
        return nouns.things(t.noun, t.count, mods, u)

    def _list(self, ts):
        slots = []
        for i, t in enumerate(ts):
            if i:
                slots.append(("and",) if i == len(ts) - 1 else (",",))
            slots.append(self._np(t))
        return slots

    def _hosts(self, room, lead):
        u = self.usage
        return u.likeliest_pair(room.noun, lead.noun).count("with") * ROOM_BIAS > u.likeliest_pair(
            lead.noun, room.noun
        ).count("in", "on")

    def _join(self, a, b):
        options = []
        for first, second in ((a, b), (b, a)):
            pair = self.usage.likeliest_pair(first.noun, second.noun)
            stated = self.view.sense(first, second)
            senses = {"with"}
            if stated:
                senses.add(stated)
            if stated or first.touches(second):
                senses |= {"near", "at"}
            for s in sorted(senses):
                n = pair.count(s) / max(pair.total, 1)
                exact = self.usage.pair(first.noun, second.noun).total + 1
                options.append(
                    (
                        n * exact * first.weight * (3 if s == stated and s in SUPPORTS else 1),
                        first,
                        s,
                        second,
                        pair,
                    )
                )
        score, first, s, second, pair = max(options, key=lambda o: o[0])
        if not score:
            return a, ("and",), b
        return first, self._words(first, s, second, pair, self.verbs), second

    def _words(self, first, s, second, pair, verbs):
        verb = self.usage.pair(first.noun, second.noun).verbs.get(s)
        if verbs and verb:
            return (verb,)
        return rivals({w: n for w, n in pair.prepositions.items() if sense(w) == s})

    def _ground(self, said, verbs):
        best = None
        for t in self.view.stuff:
            for thing in said:
                pair = self.usage.pair(thing.noun, t.noun)
                stated = self.view.sense(thing, t)
                if t.noun in english.PLACES or stated in SUPPORTS:
                    pair = self.usage.likeliest_pair(thing.noun, t.noun)
                    n = pair.count(*SUPPORTS)
                    if n:
                        key = (
                            stated in SUPPORTS and t.noun not in ("grass", "road"),
                            t.noun in english.PLACES,
                            n,
                        )
                        if not best or key > best[0]:
                            best = key, thing, t, pair
        if not best:
            return None
        _, thing, t, pair = best
        s = max(SUPPORTS, key=pair.count)
        u = self.usage.noun(t.noun)
        mods = [m for m in t.modifiers if nouns.is_usual(m, u)]
        mods += [f"{o.noun}y" for o in self.view.stuff if nouns.is_usual(f"{o.noun}y", u)]
        return t, [self._words(thing, s, t, pair, verbs), nouns.setting(t.noun, mods, u)]

    def _backdrop(self, lead, ground):
        for t in self.view.stuff:
            u = self.usage.noun(t.noun)
            if (
                t is not ground
                and t.area >= MIN_BACKDROP
                and u.background >= 0.025 * u.mentions
                and t.noun != "sky"
            ):
                name = (
                    english.plural(t.noun)
                    if u.forms.get("plural", 0) > 0.6 * u.forms.get("a", 0)
                    else english.indefinite(t.noun)
                )
                return [("with",), (name,), (BACKGROUND,)]
        return []
