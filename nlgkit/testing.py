"""Checks for a plugin's own tests."""

from nlgkit.plugin.contract import GeneratorContract

__all__ = ["GeneratorContract"]
