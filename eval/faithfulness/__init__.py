"""What a text says of a scene: the facts that it states, and the words that nothing supports."""
