"""Jinja files: sentences, the report, the rating page and the plugin scaffold."""
