"""Sends each kind of scene to its own planner, and has the language model pick the wording."""

from __future__ import annotations

from dataclasses import dataclass

from nlgkit import Scene, english, facts
from nlgkit.lm import Decoder
from nlgkit.plugins.compose.caption import Captioner
from nlgkit.plugins.compose.stated import Teller, place_words
from nlgkit.plugins.compose.topics import view
from nlgkit.plugins.compose.usage import Usage

_NOTHING = "There is nothing to describe."


@dataclass(frozen=True)
class Composer:
    usage: Usage
    decoder: Decoder
    phrases: facts.Phrases
    verbs: bool

    def text(self, scene: Scene) -> str:
        if not scene.entities:
            return _NOTHING
        if facts.is_factual(scene):
            return facts.realise(scene, self.phrases)
        if _is_photo(scene):
            slots = Captioner(self.usage, self.verbs, view(scene, self.usage)).lattice()
        elif (words := place_words(scene, self.phrases)) is not None:
            slots = Teller(scene, words, self.usage, self.verbs).lattice()
        else:
            return facts.realise(scene, self.phrases)
        return english.sentence(self.decoder.best(slots)[0].text.replace(" ,", ","))


def _is_photo(scene: Scene) -> bool:
    """Whether the scene is a front end's inventory, from which the choosing is left to us."""
    return any(entity.box for entity in scene.entities) and all(
        english.preposition_group(relation.predicate) for relation in scene.relations
    )
