"""What each node of a graph of requirements reaches. Nodes are numbered, and a set of things is an integer's bits."""

from __future__ import annotations

from collections.abc import Sequence


def reversed_edges(edges: Sequence[Sequence[int]]) -> list[list[int]]:
    sources: list[list[int]] = [[] for _ in edges]
    for source, targets in enumerate(edges):
        for target in targets:
            sources[target].append(source)
    return sources


def gather(edges: Sequence[Sequence[int]], own: Sequence[int]) -> list[int]:
    """For each node, the union of `own` over all that it reaches. Tarjan's algorithm, as dependencies may be cyclic."""
    gathered = list(own)
    position: list[int | None] = [None] * len(edges)  # on `stack`; past its end once the node is finished
    low = [0] * len(edges)
    stack: list[int] = []
    for start in range(len(edges)):
        walk = [(start, iter(edges[start]))] if position[start] is None else []
        while walk:
            node, targets = walk[-1]
            if position[node] is None:
                position[node] = low[node] = len(stack)
                stack.append(node)
            unseen = next((target for target in targets if position[target] is None), None)
            if unseen is not None:
                walk.append((unseen, iter(edges[unseen])))
                continue
            walk.pop()
            for target in edges[node]:
                low[node] = min(low[node], low[target])
                gathered[node] |= gathered[target]
            if low[node] == position[node]:
                cycle = stack[low[node] :]
                del stack[low[node] :]
                for member in cycle:
                    gathered[member], low[member] = gathered[node], len(edges)
    return gathered
