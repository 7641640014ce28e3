"""The paper's notation, one scene a line: `<<brown,dog>,near,<dog#2>>; <furry,sheep>`."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nlgkit.errors import InputError
from nlgkit.formats import kinds
from nlgkit.formats.text import PathLike, check_length, compose, straighten
from nlgkit.scene import Entity, Relation, Scene

_TOKEN = re.compile(r'\s*("(?:[^"]|"")*+"(?:#\d{1,9})?|[<>,;]|[^<>,;]+)')
_WORD = re.compile(r"(.*?)(?:#(\d{1,9}))?", re.DOTALL)
_PREDICATE = re.compile(r"[a-z](?:[A-Z]|_[a-z])")  # birthPlace, birth_place
_EXAMPLE = "a triple looks like <<white,cloud>,in,<blue,sky>>"


class _Mention(NamedTuple):
    noun: str
    number: int
    modifiers: tuple[str, ...]


_Triple = tuple[_Mention, str, _Mention]


def parse_lines(lines: Iterable[str], path: PathLike) -> Iterator[Scene]:
    """Scenes numbered from 1. Blank lines, and lines that start with `#`, are passed over."""
    count = 0
    for number, line in enumerate(lines, 1):
        check_length(line, path, number)
        if line.strip() and not line.lstrip().startswith("#"):
            count += 1
            try:
                yield parse_line(line, str(count))
            except InputError as error:
                place = ", ".join(filter(None, (f"line {number}", error.place)))
                raise InputError(error.cause, path, place) from None


def parse_line(text: str, id: str = "1") -> Scene:
    mentions, triples = _Parser(straighten(compose(text))).line()
    meant = _resolve(mentions, triples)
    pictorial = kinds.is_pictorial(predicate for _, predicate, _ in triples)
    entities: dict[_Mention, Entity] = {}
    for mention in dict.fromkeys(meant.values()):
        noun, kind = kinds.guess(
            mention.noun, pictorial=pictorial, modified=bool(mention.modifiers)
        )
        entities[mention] = Entity(f"e{len(entities) + 1}", noun, mention.modifiers, kind)
    relations = (Relation(entities[meant[s]].id, p, entities[meant[o]].id) for s, p, o in triples)
    return Scene(id, tuple(entities.values()), tuple(relations))


def render(scene: Scene) -> str:
    """The line that reads back as this scene's nouns, modifiers and relations."""
    seen: Counter[str] = Counter()
    written = {}
    for entity in scene.entities:
        seen[entity.noun] += 1
        noun = _quoted(entity.noun) + (f"#{seen[entity.noun]}" if seen[entity.noun] > 1 else "")
        written[entity.id] = f"<{','.join([*map(_quoted, entity.modifiers), noun])}>"
    parts = [
        f"<{written[r.subject]},{_quoted(r.predicate)},{written[r.object]}>"
        for r in scene.relations
    ]
    return "; ".join(parts + [written[entity.id] for entity in scene.unrelated()]) or "<>"


def _quoted(word: str) -> str:
    word = " ".join(straighten(word).split())
    return '"' + word.replace('"', '""') + '"' if re.search(r'[<>,;"#]', word) else word


def _resolve(mentions: list[_Mention], triples: list[_Triple]) -> dict[_Mention, _Mention]:
    """The same words are the same entity, and a bare `<dog>` is the line's only other dog."""
    described: dict[_Mention, dict[frozenset[str], _Mention]] = defaultdict(dict)
    meant = {}
    for mention in mentions:
        variants = described[mention._replace(modifiers=())]
        meant[mention] = variants.setdefault(frozenset(mention.modifiers), mention)
    related = {frozenset((meant[s], meant[o])) for s, _, o in triples}
    for bare, variants in described.items():
        others = [mention for mention in variants.values() if mention.modifiers]
        if bare in meant and len(others) == 1 and frozenset((bare, others[0])) not in related:
            meant[bare] = others[0]
    return meant


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = [(m[1].strip(), m.start(1) + 1) for m in _TOKEN.finditer(text.rstrip())]
        self._tokens.append(("", len(text.rstrip()) + 1))
        self._at = 0

    def line(self) -> tuple[list[_Mention], list[_Triple]]:
        mentions: list[_Mention] = []
        triples: list[_Triple] = []
        if [token for token, _ in self._tokens[:4]] == ["<", ">", ""]:
            return mentions, triples
        while True:
            self._expect("<")
            if self._take("<"):
                subject = self._mention()
                self._expect(",")
                predicate = _unquoted(self._word("a predicate"))
                self._expect(",")
                self._expect("<")
                other = self._mention()
                self._expect(">")
                triples.append((subject, predicate, other))
                mentions += [subject, other]
            else:
                mentions.append(self._mention())
            _ = self._take(";") or self._take(",")
            if self._take(""):
                return mentions, triples

    def _mention(self) -> _Mention:
        start = self._tokens[self._at][1]
        words = [self._word("a word")]
        while self._take(","):
            words.append(self._word("a word"))
        self._expect(">")
        if any(kinds.is_spatial(word) or _PREDICATE.search(word) for word in words[1:-1]):
            cause = f"each side of a relation needs brackets of its own; {_EXAMPLE}"
            raise InputError(cause, place=f"column {start}")
        noun, number = _WORD.fullmatch(words[-1]).groups()  # type: ignore[union-attr]
        return _Mention(_unquoted(noun), int(number or 1), tuple(map(_unquoted, words[:-1])))

    def _word(self, what: str) -> str:
        token = self._tokens[self._at][0]
        if token in {"<", ">", ",", ";"} or not _unquoted(token):
            raise self._error(what)
        self._at += 1
        return token

    def _take(self, token: str) -> bool:
        found = self._tokens[self._at][0] == token
        self._at += found
        return found

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise self._error(f"'{token}'")

    def _error(self, wanted: str) -> InputError:
        token, column = self._tokens[self._at]
        found = repr(token[:30]) if token else "the end of the line"
        return InputError(f"expected {wanted}, found {found}; {_EXAMPLE}", place=f"column {column}")


def _unquoted(word: str) -> str:
    word = word.strip()
    if len(word) > 1 and word[0] == word[-1] == '"':
        word = word[1:-1].replace('""', '"')
    return " ".join(word.split())
