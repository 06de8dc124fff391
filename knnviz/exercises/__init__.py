"""Coding exercises: a student writes a function, and `check` finds its smallest failing input."""
