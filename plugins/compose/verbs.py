"""The verb, if there is one, that a pair of nouns in one relation nearly always takes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from nlgkit.plugins.compose.mentions import Link

# Fewer captions than these show no habit. An action needs more than a posture, since people
# write of it just when it is odd: few of those near a stop sign are holding it.
MIN_POSTURE_USES = 15
MIN_ACTION_USES = 50
# The verb's share of the captions that could contradict it...
MIN_AGREEMENT = 0.75
# ...and of all that have a verb, lest "sitting" be said of whoever watches television.
MIN_SHARE = 0.5
# Any one corpus with this many captions of the pair must itself agree this much.
MIN_VETO = 5
MIN_CORPUS_AGREEMENT = 2 / 3

# Postures and motions exclude each other, while "eating" says nothing against "sitting".
# Each stands with the verbs that imply it: a grazing horse is standing.
_POSTURES = {
    "standing": "stand graze",
    "sitting": "sit seat perch",
    "lying": "lie lay sleep rest lounge nap",
    "walking": "walk stroll",
    "running": "run gallop",
    "jumping": "jump leap",
    "swimming": "swim",
    "floating": "float",
    "flying": "fly soar",
    "riding": "ride race",
    "driving": "drive",
    "traveling": "travel move go come pass",
    "parked": "park stop dock",
}
_POSTURE_OF = {lemma: word for word, lemmas in _POSTURES.items() for lemma in lemmas.split()}


def is_posture(lemma: str) -> bool:
    return lemma in _POSTURE_OF


def usual_phrase(corpora: Sequence[Sequence[Link]]) -> str | None:
    """`standing in`, `riding`, or None where captions differ. The links are split by corpus."""
    links = [link for corpus in corpora for link in corpus if link.lemma]
    for verb, count in _uses(links).most_common(1):
        least = MIN_POSTURE_USES if verb in _POSTURES else MIN_ACTION_USES
        if count < max(least, MIN_AGREEMENT * _rivals(verb, links), MIN_SHARE * len(links)):
            return None
        # One corpus's habit is not a fact of the world: in Flickr30k, dogs are always running.
        if any(
            (rivals := _rivals(verb, corpus)) >= MIN_VETO
            and _uses(corpus)[verb] < MIN_CORPUS_AGREEMENT * rivals
            for corpus in corpora
        ):
            return None
        phrases = Counter(
            f"{link.verb} {link.preposition}".strip()
            for link in links
            if link.verb == verb or (link.lemma == verb and link.verb.endswith("ing"))
        )
        return max(phrases, key=phrases.__getitem__, default=None)
    return None


def _uses(links: Sequence[Link]) -> Counter[str]:
    return Counter(_POSTURE_OF.get(link.lemma, link.lemma) for link in links if link.lemma)


def _rivals(verb: str, links: Sequence[Link]) -> int:
    uses = _uses(links)
    return sum(uses[word] for word in _POSTURES) if verb in _POSTURES else uses.total()
