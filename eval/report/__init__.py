"""What a run shows: its tables, its findings, and the HTML page, which needs no network."""
