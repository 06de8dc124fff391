"""Pictures as data: marks in panels, for either painter. Start reading at marks.py."""
