"""What a plugin implements, and how plugins are found, started and run."""
