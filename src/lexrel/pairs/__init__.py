"""The pair table, with one reader and one writer for each format."""
