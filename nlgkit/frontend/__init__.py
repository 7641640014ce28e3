"""From photos to scenes: `vision` gives evidence, `crf` labels it, and `runner` does so at scale.

Work on text imports this package too, so what needs numpy is imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from nlgkit.frontend.settings import Settings
from nlgkit.frontend.settings import is_photo_input as is_photo_input

if TYPE_CHECKING:
    from nlgkit.frontend.evidence import Region
    from nlgkit.frontend.vision.photo import Photo
else:

    def __getattr__(name):
        homes = {"Photo": "vision.photo", "Region": "evidence"}
        if name not in homes:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{homes[name]}"), name)


__all__ = ["Photo", "Region", "Settings"]
