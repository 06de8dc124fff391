"""Where datasets come from: the built-in ones, and users' tables."""
