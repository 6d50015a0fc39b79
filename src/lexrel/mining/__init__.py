"""Finding relations, with examples or without."""
