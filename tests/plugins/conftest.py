import pytest

from nlgkit import lm


@pytest.fixture
def model_of(tmp_path):
    """A language model that has seen one text often, and little else."""

    def trained(text):
        others = "".join(f"w{n} w{n + 1}\n" for n in range(50))
        (tmp_path / "text.txt").write_text(f"{text}\n" * 200 + others)
        lm.train([tmp_path / "text.txt"], tmp_path / "my.arpa")
        return tmp_path / "my.arpa"

    return trained
