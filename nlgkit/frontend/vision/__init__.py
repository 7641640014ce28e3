"""From a photo to the evidence that the CRF labels: things, stuff, attributes and prepositions."""
