"""Which words count as the same: the shipped table, users' own groups, and the table's builder."""

from nlgkit.eval.synonyms.table import Synonyms, SynonymSource, load_synonyms
from nlgkit.eval.synonyms.train import train_synonyms

__all__ = ["SynonymSource", "Synonyms", "load_synonyms", "train_synonyms"]
