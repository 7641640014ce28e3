"""The report: one HTML file that needs no network, and its tables in other formats."""
