"""The built-in front ends, registered as an outsider's would be, and the choice of one."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from nlgkit.errors import UsageError
from nlgkit.plugin.hooks import hookimpl
from nlgkit.plugin.options import parse_spec, paths_in

if TYPE_CHECKING:
    from nlgkit.frontend import Settings
    from nlgkit.frontend.base import Chosen, FrontEnd
    from nlgkit.plugin.registry import Registry


def choose(registry: Registry, settings: Settings) -> Chosen:
    """The front end that the settings name. Its identity has its code, options and their files."""
    from nlgkit.frontend.base import BabyTalk, Chosen, Default
    from nlgkit.models.hub import digest_files

    front_end = registry.front_end(settings.front_end)
    cls = type(front_end)
    if cls is BabyTalk and settings.concepts:
        raise UsageError("the front end babytalk sees no concepts, so --concepts would be unused")
    if cls in (Default, BabyTalk):
        return Chosen(front_end, cls.name)
    sources = (getattr(sys.modules.get(base.__module__), "__file__", None) for base in cls.__mro__)
    files = [Path(source) for source in sources if source]
    for path in paths_in(settings.front_end):
        files += sorted(path.rglob("*")) if path.is_dir() else [path]
    options = sorted(parse_spec(settings.front_end).options.items())
    digests = [digest_files([file]) for file in files if file.is_file()]
    package = registry.origins[cls].partition(" (")[2]  # with its version; a file's path is no part
    return Chosen(front_end, repr((cls.name, cls.version, package, options, digests)))


@hookimpl
def nlgkit_front_ends() -> list[type[FrontEnd]]:
    from nlgkit.frontend.base import BabyTalk, Default

    return [Default, BabyTalk]
