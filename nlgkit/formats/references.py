"""People's texts: JSON Lines, COCO annotations, token files, tables, WebNLG, parallel lines."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from nlgkit.errors import InputError, UsageError
from nlgkit.formats.captions import read_rows
from nlgkit.formats.fields import REFERENCE_NAMES
from nlgkit.formats.ids import Keyed, match, numbered
from nlgkit.formats.text import PathLike, suffix

References = Keyed[tuple[str, ...]]


def read_references(*paths: PathLike) -> References:
    """Each item's references, from one file or pooled from several. A blank is no reference."""
    if not paths:
        raise UsageError("no file of references was given")
    files = [_read(path) for path in paths]
    if len(files) == 1:
        return files[0]
    if len({file.has_ids for file in files}) > 1:
        bare = next(file for file in files if not file.has_ids)
        raise InputError("has no ids, while another file of references has", bare.source)
    count = min(len(file.values) for file in files)
    pooled = dict(files[0].trimmed(count).values)
    for file in files[1:]:
        ours = {theirs: id for id, theirs in match(pooled, file).items()}
        for id, texts in file.trimmed(count).values.items():
            pooled[ours.get(id, id)] = pooled.get(ours.get(id, id), ()) + texts
    return replace(files[0], values=pooled, source=", ".join(file.source for file in files))


def _read(path: PathLike) -> References:
    source = os.fspath(path)
    if suffix(path) == ".xml" or Path(path).is_dir():
        from nlgkit.formats.webnlg import read_webnlg

        return Keyed({e.scene.id: e.references for e in read_webnlg(path)}, True, source)
    rows, photos = read_rows(path, REFERENCE_NAMES)
    if not rows[0].id:
        return numbered((_filled(row.texts) for row in rows), source)
    found: dict[str, list[str]] = {}
    for row in rows:
        if row.whole and row.id in found:
            raise InputError(f"the id {row.id!r} comes twice", path, row.place)
        found.setdefault(str(row.id), []).extend(row.texts)
    files = {name: id for name, id in photos.items() if id in found}
    return Keyed({id: _filled(texts) for id, texts in found.items()}, True, source, files)


def _filled(texts: tuple[str, ...] | list[str]) -> tuple[str, ...]:
    return tuple(text for text in texts if text.strip())
