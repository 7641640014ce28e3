"""From photos to scenes: `vision` gives evidence, `crf` labels it, and `runner` does so at scale.

Work on text imports this package too, so it offers only what costs nothing to import.
"""

from nlgkit.frontend.settings import Settings, is_photo_input

__all__ = ["Settings", "is_photo_input"]
