"""A whole comparison: starting the systems, running them, and the folder that keeps it."""
