"""The built-in generators, registered as an outsider's would be."""
