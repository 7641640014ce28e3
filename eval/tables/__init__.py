"""The tables of a run, built once and written as HTML, Markdown, LaTeX, CSV or to a terminal."""
