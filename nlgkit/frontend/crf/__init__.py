"""The paper's conditional random field (section 4), which turns Evidence into a Scene."""

from nlgkit.frontend.crf.labeller import Labeller

__all__ = ["Labeller"]
