"""Human rating, as in the paper's Tables 2 and 3: the page, the store and the statistics."""
