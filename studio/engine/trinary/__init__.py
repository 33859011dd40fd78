"""Templates over the token stream, as the `trinity` and `pairwise` learners return them."""
