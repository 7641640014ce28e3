"""From photos to scenes, at any scale: finding the photos, running side by side, caching."""

from nlgkit.frontend.api import Seen, gather, parse, parse_photos
from nlgkit.frontend.finding import is_photo_input
from nlgkit.frontend.settings import Settings

__all__ = ["Seen", "Settings", "gather", "is_photo_input", "parse", "parse_photos"]
