"""Lines a text up with its triples: which words are a mention of which entity."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nlgkit.english.splitting import split
from nlgkit.facts.values import Span, find
from nlgkit.scene import Scene


@dataclass(frozen=True, slots=True)
class Naming:
    """`noun` as the text has it: `surface`, after `the` or not."""

    noun: str
    surface: str
    the: bool


Token = str | Naming
Marked = tuple[Token, ...]


@dataclass(frozen=True)
class MarkedScene:
    """A scene's triples, as nouns and predicates, with its texts."""

    triples: tuple[tuple[str, str, str], ...]
    texts: tuple[Marked, ...]

    def facts(self) -> Iterator[Fact]:
        """The triples, but for those whose words cannot be told from another's."""
        ends = Counter((subject, object) for subject, _, object in self.triples)
        for subject, predicate, object in (t for t in self.triples if ends[t[0], t[2]] == 1):
            siblings = frozenset(p for s, p, o in self.triples if subject in (s, o)) - {predicate}
            yield Fact(subject, predicate, object, self.texts, len(self.triples), siblings)


@dataclass(frozen=True)
class Fact:
    """One of the `company` triples of an example. `siblings` are its subject's other predicates."""

    subject: str
    predicate: str
    object: str
    texts: tuple[Marked, ...]
    company: int
    siblings: frozenset[str]


def example(scene: Scene, texts: Iterable[str]) -> MarkedScene:
    triples = tuple((s.noun, predicate, o.noun) for s, predicate, o in scene.triples())
    return MarkedScene(triples, tuple(mark(text, scene) for text in texts))


def mark(text: str, scene: Scene) -> Marked:
    """The text's tokens, with each mention of an entity, and its `the`, as one token."""
    text = text.replace("’", "'")
    tokens: list[Token] = []
    position = 0
    for (start, end), noun in sorted(_spans(text, scene).items()):
        tokens += split(text[position:start], punctuation=True)
        the = bool(tokens) and tokens[-1] in ("the", "The")
        tokens[len(tokens) - the :] = [Naming(noun, text[start:end], the)]
        position = end
    return (*tokens, *split(text[position:], punctuation=True))


def _spans(text: str, scene: Scene) -> dict[Span, str]:
    """Longer mentions win: the `Texas` of `University of Texas` is not the state."""
    found = [(span, e.noun) for e in scene.entities for span in find(text, e.noun)]
    found.sort(key=lambda pair: (pair[0][0] - pair[0][1], len(pair[1])))
    spans: dict[Span, str] = {}
    for (start, end), noun in found:
        if all(end <= left or right <= start for left, right in spans):
            spans[start, end] = noun
    return spans
