"""A system's texts: JSON Lines, COCO results, a table, or plain lines."""

from __future__ import annotations

import os
from collections import Counter

from nlgkit.errors import InputError
from nlgkit.formats.captions import read_rows
from nlgkit.formats.fields import OUTPUT_NAMES
from nlgkit.formats.ids import Keyed, numbered, some
from nlgkit.formats.text import PathLike


def read_outputs(path: PathLike) -> Keyed[str]:
    rows, _ = read_rows(path, OUTPUT_NAMES)
    for row in rows:
        if len(row.texts) != 1:
            raise InputError(f"an output is one text, not {len(row.texts)}", path, row.place)
    if not rows[0].id:
        return numbered((row.texts[0] for row in rows), os.fspath(path))
    repeated = [id for id, count in Counter(row.id for row in rows).items() if id and count > 1]
    if repeated:
        second = [row for row in rows if row.id == repeated[0]][1]
        raise InputError(f"more than one output for the id {some(repeated)}", path, second.place)
    return Keyed({str(row.id): row.texts[0] for row in rows}, True, os.fspath(path))
