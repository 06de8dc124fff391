"""Notebooks as slides, study pages and handouts that need no Python and no network."""
