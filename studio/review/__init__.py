"""How well an extractor agrees with the annotations."""
