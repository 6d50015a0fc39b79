"""Reading and scanning text, and training vectors on it."""
