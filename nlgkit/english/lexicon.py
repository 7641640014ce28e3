"""The exceptions to English's rules, read from `lexicon.toml`.

These tables stand in for inflect, whose import alone takes longer than a whole `generate` run.
The tests hold the two in agreement.
"""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from pathlib import Path

_DATA = tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text(encoding="utf-8"))


def words(section: str, key: str) -> frozenset[str]:
    return frozenset(_DATA[section][key].split())


def table(section: str) -> Mapping[str, str]:
    return dict(_DATA[section])


def keys_by_word(section: str) -> Mapping[str, str]:
    return {
        word.replace("_", " "): key for key, text in _DATA[section].items() for word in text.split()
    }
