"""One file for each way to classify a pair, behind one protocol."""
