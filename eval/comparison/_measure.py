"""Adding to each row what the report shows of it: scores, scores by bucket, and marked words."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from nlgkit.eval.marks import mark
from nlgkit.eval.results import Evaluation
from nlgkit.eval.run import GALLERY_ITEMS, Buckets, Mark, Row
from nlgkit.eval.tables.profile import words
from nlgkit.plugin.base import Corpus, Item
from nlgkit.progress import Progress

# The paper's Table 3 puts four objects and more together.
MANY_OBJECTS = 4


def make_buckets(items: Sequence[Item]) -> Buckets:
    """By number of objects, or where nothing tells that, by the references' length."""
    counts = [len(i.scene.entities) if i.scene else len(i.objects or ()) for i in items]
    groups: dict[int, list[int]] = defaultdict(list)
    if items[0].scene or items[0].objects is not None or not items[0].references:
        for n, count in enumerate(counts if any(counts) else ()):
            groups[min(count, MANY_OBJECTS)].append(n)
        members = {f"{k}{'+' * (k == MANY_OBJECTS)}": groups[k] for k in sorted(groups)}
        return Buckets("number of objects", members)
    lengths = [round(fmean(len(words(text)) for text in item.references)) for item in items]
    edges = [sorted(lengths)[len(items) * quarter // 4] for quarter in (1, 2, 3)]
    for n, length in enumerate(lengths):
        groups[bisect_left(edges, length)].append(n)
    members = {_span([lengths[n] for n in groups[k]]): groups[k] for k in sorted(groups)}
    return Buckets("words in the references", members)


def measure(
    rows: Sequence[Row],
    evaluation: Evaluation,
    corpus: Corpus,
    buckets: Buckets,
    progress: Progress | None,
) -> list[Row]:
    """The systems' rows in full, then the controls'."""
    measured = []
    for row in rows:
        marks = [
            _marks(text, item, corpus) if n < GALLERY_ITEMS else []
            for n, (text, item) in enumerate(zip(row.texts, corpus.items, strict=True))
        ]
        item_scores = {m: evaluation.item_scores(row.name, m) for m in evaluation.metrics}
        measured.append(replace(row, marks=marks, item_scores=item_scores))
        if progress:
            progress("Marking words", len(measured), len(rows))
    for name, control in evaluation.controls.items():
        measured.append(Row(name, "control", control.note, constant=control.text))
    return [
        replace(
            row,
            scores=evaluation.scores[row.name],
            bucket_scores={
                m: [evaluation.subset_score(row.name, m, held) for held in buckets.members.values()]
                for m in evaluation.metrics
            },
        )
        for row in measured
    ]


def _marks(text: str, item: Item, corpus: Corpus) -> list[Mark]:
    """Like marks with only a space between them become one."""
    marks: list[Mark] = []
    end = 0
    for piece, kind in mark(text, item, corpus):
        start, end = end, end + len(piece)
        if kind and marks and marks[-1][2] == kind and not text[marks[-1][1] : start].strip():
            start = marks.pop()[0]
        if kind:
            marks.append((start, end, kind))
    return marks


def _span(lengths: Sequence[int]) -> str:
    least, most = min(lengths), max(lengths)
    return str(least) if least == most else f"{least}–{most}"
