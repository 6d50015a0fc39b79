"""From a pair of words to one vector."""
