"""What the benchmark's parts share: the corpus, the measures, timing and tables."""
