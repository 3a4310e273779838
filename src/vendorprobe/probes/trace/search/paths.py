"""The best chain to each frame of a graph: fewest guesses, then fewest steps."""

import heapq
from collections.abc import Callable
from itertools import count

from vendorprobe.probes.trace.resolve.values import Frame
from vendorprobe.probes.trace.search.graph import Edge, Graph


class Paths:
    def __init__(self, graph: Graph, allowed: Callable[[Edge], bool]) -> None:
        """Only steps that are `allowed` are taken."""
        self.cost: dict[Frame, tuple[int, int]] = {}
        self._by: dict[Frame, Edge | None] = {}
        order = count()
        pending: list[tuple[int, int, int, Frame, Edge | None]] = [
            (0, 0, next(order), each, None) for each in graph.entries
        ]
        while pending:
            guesses, steps, _, frame, by = heapq.heappop(pending)
            if frame in self.cost:
                continue
            self.cost[frame], self._by[frame] = (guesses, steps), by
            for edge in graph.edges.get(frame, ()):
                if edge.to not in self.cost and allowed(edge):
                    heapq.heappush(pending, (guesses + (edge.link == "guess"), steps + 1, next(order), edge.to, edge))

    def to(self, frame: Frame) -> list[Edge]:
        edges = []
        while (edge := self._by[frame]) is not None:
            edges.append(edge)
            frame = edge.site.frame
        return edges[::-1]
