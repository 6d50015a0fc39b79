"""The public verbs, which accept what users have, and their result."""
