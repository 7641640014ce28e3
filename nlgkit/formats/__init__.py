"""Users' files, one module a format. Plugins read their own text files through these functions."""

from nlgkit.formats.text import read_lines, read_text, straighten

__all__ = ["read_lines", "read_text", "straighten"]
