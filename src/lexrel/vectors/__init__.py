"""Word vectors: one reader for each format, and the vocabulary that is searched."""
