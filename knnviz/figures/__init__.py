"""The matplotlib painter, the draw_* helpers, and saving steps as files."""
