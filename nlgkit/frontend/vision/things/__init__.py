"""Things: which of DETR's guesses to believe, merged into one node an object with rival labels."""

from nlgkit.frontend.vision.things.nodes import Things

__all__ = ["Things"]
