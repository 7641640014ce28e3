"""From photos to scenes, at any scale: finding the photos, running side by side, caching."""

from nlgkit.parsing.api import Seen, gather, parse, parse_photos
from nlgkit.parsing.finding import is_photo_input
from nlgkit.parsing.settings import Settings

__all__ = ["Seen", "Settings", "gather", "is_photo_input", "parse", "parse_photos"]
