"""Planting errors in true texts, to see which of them each metric notices."""
