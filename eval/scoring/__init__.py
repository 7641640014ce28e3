"""From items and texts to numbers: scores, controls, significance and correlations."""
