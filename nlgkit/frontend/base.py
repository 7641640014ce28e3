"""The class that a front end extends, and our two. Nothing heavy is imported until one starts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from nlgkit.errors import PluginError
from nlgkit.placement import placement

if TYPE_CHECKING:
    from nlgkit.frontend.evidence import Region
    from nlgkit.frontend.settings import Settings
    from nlgkit.frontend.vision.photo import Photo
    from nlgkit.scene import Scene


class FrontEnd:
    """Give it a `name` and `look`. The constructor's typed keywords are its options."""

    name: ClassVar[str]
    #: Change it when results change for a cause outside the class's own file and its options.
    version: ClassVar[str] = ""

    def start(self, settings: Settings) -> None:
        """Load models here. It runs once where the work is done, and not if the cache answers."""

    def look(self, photo: Photo) -> Scene | Sequence[Region]:
        """The photo's scene, or its regions for our CRF. Several threads may call it at once."""
        raise PluginError(f"{type(self).__name__} must define look(self, photo)")


class BabyTalk(FrontEnd):
    """The paper's nodes alone: things, stuff, modifiers and prepositions, and the place."""

    name = "babytalk"
    _concepts = False

    def start(self, settings: Settings) -> None:
        from nlgkit.frontend.vision.regions import RegionFinder

        self.finder = RegionFinder(settings, placement.get().progress, concepts=self._concepts)

    def look(self, photo: Photo) -> Sequence[Region]:
        return self.finder.look(photo).regions


class Default(BabyTalk):
    """The paper's nodes, and also actions, verbs, settings, clothes and narrower nouns."""

    name = "default"
    _concepts = True


class Chosen(NamedTuple):
    """A front end that has yet to start, and all that tells its results from another's."""

    front_end: FrontEnd
    identity: str
