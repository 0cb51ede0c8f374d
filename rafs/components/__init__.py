"""The four parts of the score, one a module, and the mean that joins them."""
