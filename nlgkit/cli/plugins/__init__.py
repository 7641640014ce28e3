"""The `plugins` commands."""
