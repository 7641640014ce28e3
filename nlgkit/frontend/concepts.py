"""The file of `nlgkit train concepts`: the words and their counts, and how they look."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nlgkit.english.concepts import CONCEPT_KINDS, Concept
from nlgkit.errors import InputError
from nlgkit.formats.text import PathLike
from nlgkit.frontend.model_files import SHIPPED, Arrays, load_arrays


@dataclass(frozen=True)
class Words:
    """Counts of captions. `uses` has every concept, with 0 for one that no caption had.

    The keys of `together` are: nothing, for all captions; a word; a noun or action with a setting
    or further noun; and a preposition, a setting and what is there.
    """

    uses: Mapping[Concept, int]
    together: Counter[tuple[str, ...]]

    @classmethod
    def load(cls, path: PathLike | None) -> Words:
        return cls.of(load_arrays(path, "concepts", {"words": ()}, only=True), path)

    @classmethod
    def of(cls, arrays: Arrays, path: PathLike | None) -> Words:
        try:
            uses, together = json.loads(arrays["words"].item())
            concepts = {Concept(*row[:-1]): int(row[-1]) for row in uses}
            if not {concept.kind for concept in concepts} <= {*CONCEPT_KINDS}:
                raise ValueError
            return cls(concepts, Counter({tuple(row[:-1]): int(row[-1]) for row in together}))
        except (IndexError, TypeError, ValueError):
            cause = "is not a model written by `nlgkit train concepts`"
            raise InputError(cause, path or SHIPPED / "concepts.npz") from None

    def arrays(self) -> Arrays:
        tables = [
            [[*key, count] for key, count in rows]
            for rows in (self.uses.items(), sorted(self.together.items()))
        ]
        return {"words": np.array(json.dumps(tables, separators=(",", ":")))}
