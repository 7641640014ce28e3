"""The words of a text that name something which its scene, or its photo, lacks."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from nlgkit import Corpus, Item, Scene, english
from nlgkit.eval.faithfulness.names import unknown_names
from nlgkit.eval.faithfulness.terms import Phrase, Term, listed, read, split
from nlgkit.facts import is_factual, predicate_words

Span = tuple[int, int]

VOC = frozenset(listed("voc"))
COCO = frozenset(english.NOUNS) - {*english.STUFF, *english.PLACES, *listed("beyond_coco")}
# Texts about names call them "the player", "the book" or "the building" without inventing anything.
_INVENTED_AMONG_NAMES = {*english.COLOURS, *listed("colours")} | {
    noun for noun, entry in english.NOUNS.items() if entry.category == "animal"
}


def unsupported(text: str, scene: Scene, corpus: Corpus) -> list[Span]:
    """Where the text names an object or a colour that the scene lacks, or a name or number."""
    nouns = {entity.noun for entity in scene.entities if entity.kind in ("thing", "stuff")}
    modifiers = {modifier for entity in scene.entities for modifier in entity.modifiers}
    # A "puppy" is a dog, and a "red panda" or a "light blue" one has a colour.
    others = {entity.noun for entity in scene.entities}.difference(english.NOUNS) | modifiers
    others.update(" ".join(predicate_words(relation.predicate)) for relation in scene.relations)
    parts = [term for words in others for term in _terms(words)]
    present = nouns.union(modifiers, *map(_senses, parts))
    words = {word for term in parts for word in term.words}

    factual, elsewhere = is_factual(scene), corpus.once(_scene_nouns)
    spans = list(unknown_names(text, scene)) if factual else []
    for term in read(text, nouns, modifiers):
        if _senses(term) & present or words.issuperset(term.words):
            continue
        if factual:
            claims = term.meaning.claims and _senses(term) <= _INVENTED_AMONG_NAMES
        else:
            claims = term.meaning.claims or term.words in elsewhere
        if claims:
            spans.append((term.start, term.end))
    return sorted(set(spans))


def objects_named(text: str, item: Item, corpus: Corpus) -> list[tuple[Span, bool]]:
    """CHAIR's count: each mention of a marked class, and whether a box or a reference has it."""
    classes = corpus.once(marked_classes)
    true = _nouns(item.objects or ()).union(
        *(term.meaning.nouns for other in item.references for term in read(other, classes))
    )
    return [
        ((term.start, term.end), not true.isdisjoint(term.meaning.nouns))
        for term in read(text, classes)
        # "Orange" is more often a colour.
        if term.meaning.claims and not term.meaning.modifiers and term.meaning.nouns <= classes
    ]


def marked_classes(corpus: Corpus) -> frozenset[str]:
    """The classes whose absence from the boxes means absence from the photo."""
    labels = _nouns({label for item in corpus.items for label in item.objects or ()})
    return VOC if labels <= VOC and len(labels) > len(VOC) / 2 else COCO | labels


def _nouns(labels: Iterable[str]) -> set[str]:
    """Our noun for each label that has one: `couch` for `sofa`."""
    return {_OURS.get("".join(split(label)), label) for label in labels}


@lru_cache(maxsize=2**14)
def _terms(words: str) -> list[Term]:
    """A scene's words are read once, however many systems describe it."""
    return read(words)


def _senses(term: Term) -> set[str]:
    return term.meaning.nouns | term.meaning.modifiers


def _scene_nouns(corpus: Corpus) -> set[Phrase]:
    """The nouns of the run's scenes that our vocabulary lacks, so that any domain is covered."""
    scenes = (item.scene for item in corpus.items if item.scene)
    nouns = {e.noun for scene in scenes for e in scene.entities if e.kind in ("thing", "stuff")}
    return {split(form) for noun in nouns.difference(english.NOUNS) for form in english.forms(noun)}


_OURS = {
    "".join(split(name)): noun for noun in COCO for name in (noun, *english.NOUNS[noun].names)
} | {"tvmonitor": "tv"}
