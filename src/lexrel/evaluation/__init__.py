"""Scores for labels and for clusterings."""
