"""Each metric and control in plain words, for a reader who has met none of them."""

from __future__ import annotations

import re

from nlgkit.eval.comparison import BARE_NAMES, PEOPLE, Comparison
from nlgkit.eval.scoring.controls import SALAD, TYPICAL

CONTROLS = {
    PEOPLE: "Each reference, scored against the item's other references. A mark to aim at.",
    TYPICAL: "One and the same reference, given for every item. It ignores the input.",
    SALAD: "The references' commonest words in a heap, for every item. It is not even English.",
    BARE_NAMES: "A mere list of the input's nouns, names and values. It states no fact.",
}

_METRICS = {
    "bleu-1": "How many of the text's words the references have. Short texts are marked down.",
    "chrf++": "Overlap with a reference in letters and in words, so a near miss counts too.",
    "meteor": "Words shared with a reference, counting stems and synonyms, and their order.",
    "rouge-l": "The longest series of words that the text and a reference have in the same order.",
    "cider": "Phrases shared with the references, the rare ones counting most. It can pass 100.",
    "ter": "The edits needed to turn the text into a reference, for each 100 words.",
    "nist": "Phrases shared with the references, the informative counting most. About 0 to 15.",
    "parent": "Phrases that either a reference or the input's facts support, and how many it has.",
    "semantic": "How close the text is in meaning to the references, by a sentence encoder.",
    "bertscore": "How close the text's words are in meaning to a reference's, by a language model.",
    "coverage": "The percentage of the input's facts whose words the text has.",
    "hallucination": "The percentage of texts with a thing, name or number that the input lacks.",
    "chair-s": "The percentage of texts that name an object which is not in the photo.",
    "chair-i": "The percentage of the objects named that are not in the photo.",
    "fact-recall": "The percentage of the input's facts that the text states, as a model reads it.",
    "fact-precision": "The percentage of the text's clauses that a model finds the facts support.",
    "photo-match": "How well the text fits the photo itself, as a model of both sees it.",
    "photo-match-ref": "How well the text fits both the photo and the references' meaning.",
    "distinct-1": "Different words for each 100 words, over all the texts: their variety.",
    "distinct-2": "Different pairs of words for each 100 pairs, over all the texts: their variety.",
}


def meaning(run: Comparison, metric: str) -> str:
    """A plugin's metric has the start of its docstring."""
    name = run.rows[0].scores[metric]._metric
    if bleu := re.fullmatch(r"bleu-([1-4])(-syn)?", name):
        said = f"How many of the text's phrases of up to {bleu[1]} words the references have."
        said = _METRICS["bleu-1"] if bleu[1] == "1" else said
        said = f"As BLEU-{bleu[1]}, but a synonym counts as a match." if bleu[2] else said
    else:
        note = run._making.metrics.get(metric)
        said = (
            _METRICS.get(name) or (note and note.about) or "A plugin's metric, with no description."
        )
    return said if run.metrics[metric] else f"{said} Lower is better."
