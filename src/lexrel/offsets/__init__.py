"""The numeric engine. It works on arrays alone, and never builds the offsets of all pairs."""
