"""Builds the front end's models, for `nlgkit train`. Nothing here runs when photos are parsed."""
