"""Geometric preposition functions, the paper's section 5.1."""

from nlgkit.vision.prepositions.pairs import Prepositions

__all__ = ["Prepositions"]
