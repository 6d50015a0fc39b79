"""The explorer page, figures and exports."""
