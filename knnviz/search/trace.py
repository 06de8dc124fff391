"""The record of a search or a build: small events, from which every picture is derived."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, overload

from knnviz.dataset import Floats, Ints
from knnviz.search.best import NO_ENTRY, Entry

if TYPE_CHECKING:
    from knnviz.search.index import Index

NONE = -1  # no node, no row


class Work(NamedTuple):
    """What a search has cost so far."""

    distances: int = 0  # points measured in full
    operations: int = 0  # coordinates handled, for points and for a tree's bounds alike
    visited: int = 0  # tree nodes entered
    pruned: int = 0  # tree nodes skipped, each with all that lies below it


class Step(NamedTuple):
    """One event of a search. Sums are unrooted.

    kind       what happened
    start      nothing yet
    descend    `node` sent the search to its nearer child, `child`
    leaf       the points of `node` come next
    backtrack  `node`, a farther child, had a bound `sum` no greater than `worst`: it is entered
    prune      `node` had a bound `sum` greater than `worst`: it is skipped
    add        `row`, at `sum`, joined a heap that had room
    replace    `row`, at `sum`, pushed `worst` out of the heap
    reject     `row`, at `sum`, lost to `worst`
    queue      every point joined the partial-distance queue with its first coordinate
    extend     `row` had the least partial sum, which grew to `sum` over `used` coordinates
    accept     `row` had the least sum and was complete: it is the next neighbour
    done       the answer is known
    """

    kind: str
    work: Work
    node: int = NONE
    row: int = NONE
    sum: float = 0.0
    worst: Entry = NO_ENTRY
    child: int = NONE
    used: int = 0


class BuildStep(NamedTuple):
    """One event in the building of `node`.

    kind       what happened
    variances  `values` are the variances of the node's points, one per axis
    cut        `axis` was cut at `values[0]`; in a cyclic tree, `row` stays in the node
    centroid   `values` are the mean of the node's points
    c1, c2     `row` was the farthest, at distance `values[0]`, from the centroid or from c1
    assign     each point joined the nearer of c1 and c2; `values` are the two radii
    leaf       the node was left whole
    """

    kind: str
    node: int
    values: tuple[float, ...] = ()
    axis: int = NONE
    row: int = NONE


@dataclass(frozen=True, eq=False, repr=False)
class Trace(Sequence[Step]):
    """The steps of one search, and the neighbours that it found, nearest first."""

    searched: "Index"
    query: Floats
    k: int
    exact: bool  # False when backtracking was off
    steps: tuple[Step, ...]
    distances: Floats
    rows: Ints

    @property
    def work(self) -> Work:
        return self.steps[-1].work

    def __len__(self) -> int:
        return len(self.steps)

    @overload
    def __getitem__(self, step: int) -> Step: ...
    @overload
    def __getitem__(self, step: slice) -> Sequence[Step]: ...
    def __getitem__(self, step: int | slice) -> Step | Sequence[Step]:
        return self.steps[step]

    def __repr__(self) -> str:
        quality = "" if self.exact else "approximate "
        return f"Trace({len(self)} steps, {quality}rows {self.rows.tolist()}, {self.work})"
