"""Clustering algorithms, one to a file. Each takes points, k and a seed, and returns labels."""
