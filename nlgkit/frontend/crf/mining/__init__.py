"""Mines the text potentials' tables from corpora: `nlgkit train priors`."""
