"""The ranked neighbours of a grid's points, found among the candidates of their tiles."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knnviz.dataset import Floats, Ints
from knnviz.search.bulk.grid import Axis
from knnviz.search.bulk.select import least
from knnviz.search.bulk.tiles import Flags, Tiles, Tiling


class Neighbours(NamedTuple):
    """Some grid points, by their lines, and the sums and rows of their k nearest points."""

    x: Ints
    y: Ints
    sums: Floats
    rows: Ints


class TileNeighbours(Tiling):
    """Yields the neighbours of the `wanted` grid points, in batches."""

    def __init__(self, across: Axis, up: Axis, k: int, wanted: Flags) -> None:
        super().__init__(across, up, k)
        self.wanted = wanted
        self._wanted_tiles = {1: wanted}

    def __iter__(self) -> Iterator[Neighbours]:
        for tiles in self.leaves():
            x, y = self.lines(tiles)
            wanted = self.wanted[y[:, None], x]
            wanted[1:] &= (y[1:] > y[:-1])[:, None]  # a tile that overhangs repeats its last line
            wanted[:, 1:] &= x[1:] > x[:-1]
            row, column, tile = np.nonzero(wanted)
            x_terms = self.across.terms(1, x[..., None], tiles.rows)[column, tile]
            y_terms = self.up.terms(1, y[..., None], tiles.rows)[row, tile]
            sums, places = least(self.combine(x_terms, y_terms), self.k)
            rows = tiles.rows.take(places + tile[:, None] * tiles.rows.shape[1])
            yield Neighbours(x[column, tile], y[row, tile], sums, rows)

    def sift(self, tiles: Tiles, sure: Flags, possible: Flags) -> tuple[Flags, Ints]:
        kept = possible.reshape(len(tiles.x), -1)
        wanted = self._wanted_at(tiles.size)
        kept[~wanted.take(np.ravel_multi_index((tiles.y, tiles.x), wanted.shape, "clip"))] = False
        return kept, tiles.tally

    def _wanted_at(self, size: int) -> Flags:
        """For each tile of this size: does it hold a wanted grid point?"""
        if size not in self._wanted_tiles:
            flags = self._wanted_at(size // 2)
            for _ in "xy":
                flags, odd = flags[::2].copy(), flags[1::2]
                flags[: len(odd)] |= odd
                flags = flags.T
            self._wanted_tiles[size] = flags
        return self._wanted_tiles[size]
