"""Pretrained models: fetching and running them, for the front end and the metrics alike."""
