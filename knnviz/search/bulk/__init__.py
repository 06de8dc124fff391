"""Many queries at once, with the same answers as the traced search. Written for speed."""
