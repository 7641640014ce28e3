"""English words and their forms."""
