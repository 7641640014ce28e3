"""N-gram language models: estimating them, scoring with them, and choosing words by them."""

from nlgkit.lm.decoder import Candidate, Decoder
from nlgkit.lm.model import LanguageModel, load_model
from nlgkit.lm.training import Training, train

__all__ = ["Candidate", "Decoder", "LanguageModel", "Training", "load_model", "train"]
