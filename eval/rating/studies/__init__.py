"""The ready studies."""
