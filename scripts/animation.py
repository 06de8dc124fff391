"""Make the README's animation: python scripts/animation.py"""

from pathlib import Path

import knnviz as kv

kv.explore("search").save(Path(__file__).parent.parent / "docs" / "search.gif")
