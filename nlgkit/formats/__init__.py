"""Reading and writing users' files. Plugins read and write their own through these functions."""

from nlgkit.formats.files import cache_dir, write_text
from nlgkit.formats.records import check_format, read_json
from nlgkit.formats.text import read_lines, read_text, straighten

__all__ = [
    "cache_dir",
    "check_format",
    "read_json",
    "read_lines",
    "read_text",
    "straighten",
    "write_text",
]
