"""The tables and figures of both papers, as uses of the public API."""
