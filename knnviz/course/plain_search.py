"""Two searches in the same plain Python, so that their times can be compared fairly. p is 2."""

import heapq

Point = list[float]


def brute_force(points: list[Point], query: Point, k: int) -> list[int]:
    sums = []
    for row, point in enumerate(points):
        total = 0.0
        for axis in range(len(query)):
            gap = point[axis] - query[axis]
            total += gap * gap
        sums.append((total, row))
    return [row for _, row in heapq.nsmallest(k, sums)]


def partial_distance(points: list[Point], query: Point, k: int) -> list[int]:
    queue = []
    for row, point in enumerate(points):
        gap = point[0] - query[0]
        queue.append((gap * gap, row, 1))
    heapq.heapify(queue)
    nearest: list[int] = []
    while len(nearest) < k:
        total, row, used = queue[0]
        if used == len(query):
            nearest.append(heapq.heappop(queue)[1])
        else:
            gap = points[row][used] - query[used]
            heapq.heapreplace(queue, (total + gap * gap, row, used + 1))
    return nearest
