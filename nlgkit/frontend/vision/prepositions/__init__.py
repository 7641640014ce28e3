"""Geometric preposition functions, the paper's section 5.1."""

from nlgkit.frontend.vision.prepositions.pairs import Prepositions

__all__ = ["Prepositions"]
