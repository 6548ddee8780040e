"""Branch and bound for the edit distance.

The bound is a Lagrangian relaxation. What a pair of edges saves is split into two shares, one
for the pair of nodes at each end. Each pair of nodes claims the best shares around it (a small
assignment), and one large assignment chooses the pairs. Any split gives a lower bound. Where only
one end claims an edge, a subgradient step moves its share to the other end, and the bound rises.
When it stalls, the search fixes the most disputed pair, and afterwards rules that pair out.
"""

import numpy as np

from inkgraph.kernels import borrowing_kernel, inner_kernel
from inkgraph.match.exact.problem import Adjacency, Costs
from inkgraph.match.exact.state import Relaxation, Scratch, Tree, substitution

PATIENCE = 4  # stalled rounds before branching
ROOT_PATIENCE = 0.5  # more of them for each node, at the root, whose shares every branch inherits
PROGRESS = 0.1  # a round stalls unless it closes this much of the gap
PACE = 1.5  # of a subgradient step at first; it falls to a third of this as patience runs out
OVERSHOOT = 0.03  # of a typical cost: aiming past the goal reaches it in finitely many rounds


@borrowing_kernel
def advance(
    relaxation: Relaxation, tree: Tree, scratch: Scratch, costs: Costs, limit: float, stop: int
) -> None:
    """Seek paths that cost at most `limit`: one round, then until complete or at `stop` steps."""
    now = tree.progress[0]
    n, m = costs.node_subst.shape
    while True:
        refresh_steps = _refresh(relaxation, scratch)
        change, assign_steps = assign(relaxation.hope, n, m, scratch)
        now.steps += refresh_steps + assign_steps + 2 * n * m + 1
        bound = now.base + change
        tree.floor[now.depth] = max(tree.floor[now.depth], bound)
        if now.cost == np.inf or bound < _cutoff(tree.progress, limit):
            _try_choice(relaxation, tree, scratch, costs)
        cutoff = _cutoff(tree.progress, limit)
        if tree.floor[now.depth] >= cutoff:
            _backtrack(relaxation, tree)
        else:
            _ban_hopeless(relaxation, scratch, cutoff - bound, now.depth)
            _tighten(relaxation, tree, scratch, bound, cutoff)
        if now.depth < 0 or now.steps >= stop:
            return


@borrowing_kernel
def price(
    first: Adjacency,
    second: Adjacency,
    costs: Costs,
    mapping: np.ndarray,
    edge_mapping: np.ndarray,
    taken: np.ndarray,
) -> float:
    """The cost of a node mapping. Fills in each edge's partner, or -1 if it is deleted."""
    m, total = len(costs.node_ins), 0.0
    for k in range(m):
        taken[k] = False
    for i in range(len(mapping)):
        taken[mapping[i]] = True
        total += costs.node_del[i] if mapping[i] == m else costs.node_subst[i, mapping[i]]
    for k in range(m):
        total += 0.0 if taken[k] else costs.node_ins[k]
    for f in range(len(second.edges)):
        taken[f] = False
    for e in range(len(first.edges)):
        k = mapping[first.edges[e, 0]]
        f = second.edge_at[k, mapping[first.edges[e, 1]]]
        cost = substitution(costs, e, f, k != second.edges[f, 0]) if f >= 0 else np.inf
        if f >= 0 and cost <= costs.edge_del[e] + costs.edge_ins[f]:
            edge_mapping[e], taken[f] = f, True
            total += cost
        else:
            edge_mapping[e] = -1
            total += costs.edge_del[e]
    for f in range(len(second.edges)):
        total += 0.0 if taken[f] else costs.edge_ins[f]
    return total


# The lower bound


@inner_kernel
def assign(table: np.ndarray, n: int, m: int, scratch: Scratch) -> tuple[float, int]:
    """Shortest augmenting paths, where column m takes any number of rows: (cost, steps)."""
    _, column, row, row_price, column_price, reach, via, taken = scratch
    total, steps = 0.0, 0
    for k in range(m + 1):
        row[k], column_price[k] = -1, 0.0
    for new in range(n):
        for k in range(m + 1):
            reach[k], taken[k] = np.inf, False
        i, end, distance, row_price[new] = new, m, 0.0, 0.0
        while i >= 0:
            offset, distance = distance - row_price[i], np.inf
            for k in range(m + 1):
                if not taken[k]:
                    length = offset + table[i, k] - column_price[k]
                    if length < reach[k]:
                        reach[k], via[k] = length, i
                    if reach[k] < distance or (reach[k] == distance and row[end] >= 0):
                        distance, end = reach[k], k
            steps += m + 1
            if distance == np.inf:
                return np.inf, steps
            taken[end], i = True, row[end]
        total, row_price[new] = total + distance, distance
        for k in range(m):
            if taken[k] and k != end:
                row_price[row[k]] += distance - reach[k]
                column_price[k] -= distance - reach[k]
        while i != new:
            i = via[end]
            row[end] = i if end < m else -1
            column[i], end = end, column[i]
    return total, steps


@inner_kernel
def _match_stars(relaxation: Relaxation, i: int, k: int, scratch: Scratch) -> tuple[float, int]:
    """Assign the arcs around i to those around k. Mostly each can just have its favourite."""
    first, second, table, taken = relaxation.first, relaxation.second, scratch.table, scratch.taken
    a, b = first.start[i], second.start[k]
    rows, columns = first.start[i + 1] - a, second.start[k + 1] - b
    total, clash = 0.0, False
    for c in range(columns):
        taken[c] = False
    for r in range(rows):
        least, favourite, table[r, columns] = 0.0, columns, 0.0
        for c in range(columns):
            banned = relaxation.banned[first.head[a + r], second.head[b + c]]
            table[r, c] = share = 0.0 if banned else relaxation.share[a + r, b + c]
            if share < least or (share == least < 0 and taken[favourite]):
                least, favourite = share, c
        clash |= favourite < columns and taken[favourite]
        scratch.column[r], taken[favourite] = favourite, True
        total += least
    return assign(table, rows, columns, scratch) if clash else (total, rows * columns)


@inner_kernel
def _refresh(relaxation: Relaxation, scratch: Scratch) -> int:
    """Bring `hope` up to date, and count the steps."""
    total = 0
    for i in range(relaxation.hope.shape[0]):
        for k in range(relaxation.hope.shape[1] - 1):
            if relaxation.stale[i, k] and not relaxation.banned[i, k]:
                change, steps = _match_stars(relaxation, i, k, scratch)
                relaxation.hope[i, k] = relaxation.node_change[i, k] + change
                relaxation.stale[i, k] = False
                total += 3 * steps
    return total


@inner_kernel
def _find_disputes(relaxation: Relaxation, scratch: Scratch) -> int:
    """Note in `claim` the edge pairs that only one end wants, and count them."""
    first, second, claim = relaxation.first, relaxation.second, relaxation.claim
    for a in range(len(claim)):
        claim[a] = -1
    disputes = 0
    for i, k in enumerate(relaxation.choice):
        if k == len(second.start) - 1:
            continue
        _match_stars(relaxation, i, k, scratch)
        for r, a in enumerate(range(first.start[i], first.start[i + 1])):
            b = second.start[k] + scratch.column[r]
            if scratch.table[r, scratch.column[r]] == 0:
                continue
            if claim[first.twin[a]] == second.twin[b]:
                claim[first.twin[a]], disputes = -1, disputes - 1
            else:
                claim[a], disputes = b, disputes + 1
    return disputes


@inner_kernel
def _tighten(
    relaxation: Relaxation, tree: Tree, scratch: Scratch, bound: float, cutoff: float
) -> None:
    """Move each disputed share to the end that does not claim it, or branch if that has stalled."""
    first, second, share, now = (
        relaxation.first,
        relaxation.second,
        relaxation.share,
        tree.progress[0],
    )
    n, columns = relaxation.hope.shape
    if bound > now.peak + PROGRESS * (cutoff - bound):
        now.peak = bound
    else:
        now.stalls += 1
    impatience = now.stalls / (PATIENCE + (ROOT_PATIENCE * n if now.depth == 0 else 0.0))
    disputes = _find_disputes(relaxation, scratch)
    if disputes == 0 or impatience >= 1:
        _branch(relaxation, tree)
        return
    gap = cutoff + now.grain - bound + OVERSHOOT * now.base / (n + columns)
    step = PACE / (1 + 2 * impatience) * gap / disputes
    for a, b in enumerate(relaxation.claim):
        if b >= 0:
            moved = min(step, -share[a, b])
            share[a, b] += moved
            share[first.twin[a], second.twin[b]] -= moved
            relaxation.stale[first.head[a], second.head[b]] = True
            relaxation.stale[first.head[first.twin[a]], second.head[second.twin[b]]] = True


# The tree


@inner_kernel
def _cutoff(progress: np.ndarray, limit: float) -> float:
    """A branch whose bound reaches this holds nothing of interest."""
    now = progress[0]
    return min(now.cost - max(now.noise, now.grain - now.noise), limit + now.noise)


@inner_kernel
def _set_ban(relaxation: Relaxation, i: int, k: int, depth: int) -> None:
    """Rule out a pair from `depth` down, or allow it again if that is -1."""
    first, second = relaxation.first, relaxation.second
    relaxation.banned[i, k], relaxation.stale[i, k] = depth + 1, True
    relaxation.hope[i, k] = np.inf if depth >= 0 else 0.0
    if k < len(second.start) - 1:
        for a in range(first.start[i], first.start[i + 1]):
            for b in range(second.start[k], second.start[k + 1]):
                relaxation.stale[first.head[a], second.head[b]] = True


@inner_kernel
def _ban_hopeless(relaxation: Relaxation, scratch: Scratch, slack: float, depth: int) -> None:
    """Rule out each pair whose reduced cost alone would lift the bound past the cutoff."""
    for i in range(relaxation.hope.shape[0]):
        for k in range(relaxation.hope.shape[1]):
            reduced = relaxation.hope[i, k] - scratch.row_price[i] - scratch.column_price[k]
            if reduced > slack and not relaxation.banned[i, k] and k != relaxation.choice[i]:
                _set_ban(relaxation, i, k, depth)


@inner_kernel
def _most_disputed(relaxation: Relaxation) -> int:
    """The node with the most in dispute for each partner it has left. -1 if none has a choice."""
    first, second, share = relaxation.first, relaxation.second, relaxation.share
    chosen, most = -1, -1.0
    for i in range(relaxation.hope.shape[0]):
        partners, disputed = 0, 0.0
        for k in range(relaxation.hope.shape[1]):
            partners += relaxation.banned[i, k] == 0
        for outward in range(first.start[i], first.start[i + 1]):
            for a in (outward, first.twin[outward]):
                b = relaxation.claim[a]
                if b >= 0:
                    disputed -= share[a, b] + share[first.twin[a], second.twin[b]]
        if partners > 1 and disputed / partners > most:
            chosen, most = i, disputed / partners
    return chosen


@inner_kernel
def _branch(relaxation: Relaxation, tree: Tree) -> None:
    """Go one level down, with the most disputed node fixed to its present partner."""
    now, node = tree.progress[0], _most_disputed(relaxation)
    if node < 0:
        _backtrack(relaxation, tree)
        return
    partner, deleted = relaxation.choice[node], relaxation.hope.shape[1] - 1
    tree.fixed[now.depth, 0], tree.fixed[now.depth, 1] = node, partner
    tree.floor[now.depth + 1] = tree.floor[now.depth]
    now.depth, now.peak, now.stalls = now.depth + 1, -np.inf, 0
    for i in range(relaxation.hope.shape[0]):
        for k in range(deleted + 1):
            rival = k != partner if i == node else k == partner != deleted
            if rival and not relaxation.banned[i, k]:
                _set_ban(relaxation, i, k, now.depth)


@inner_kernel
def _backtrack(relaxation: Relaxation, tree: Tree) -> None:
    """Go one level up, and rule out the pair that opened this branch."""
    now = tree.progress[0]
    now.depth, now.peak, now.stalls = now.depth - 1, -np.inf, 0
    if now.depth < 0:
        return
    for i in range(relaxation.hope.shape[0]):
        for k in range(relaxation.hope.shape[1]):
            if relaxation.banned[i, k] > now.depth + 1:
                _set_ban(relaxation, i, k, -1)
    _set_ban(relaxation, tree.fixed[now.depth, 0], tree.fixed[now.depth, 1], now.depth)


# The best mapping


@inner_kernel
def _try_choice(relaxation: Relaxation, tree: Tree, scratch: Scratch, costs: Costs) -> None:
    """Note the latest assignment, polish a copy, and keep that if it is the best so far."""
    now, mapping, owner, pull = tree.progress[0], scratch.column, scratch.row, scratch.table
    n, m = costs.node_subst.shape
    for i in range(n):
        relaxation.choice[i] = mapping[i]
        for k in range(m + 1):
            pull[i, k] = relaxation.node_change[i, k]
    for i in range(n):
        _pull_neighbours(relaxation, pull, i, mapping[i], 1.0)
    while _swap_partners(relaxation, pull, mapping, owner, now.noise):
        now.steps += 2 * n * m
    first, second = relaxation.first, relaxation.second
    cost = price(first, second, costs, mapping, tree.edge_mapping, scratch.taken)
    now.steps += 2 * n * m
    if cost < now.cost:
        now.cost = cost
        for i in range(n):
            tree.best[i] = mapping[i]


@inner_kernel
def _swap_partners(
    relaxation: Relaxation, pull: np.ndarray, mapping: np.ndarray, owner: np.ndarray, noise: float
) -> bool:
    """One sweep of local search. `pull` is each pair's change if all other nodes stay put."""
    deleted, improved = pull.shape[1] - 1, False
    for i in range(len(mapping)):
        for k in range(deleted + 1):
            old, j = mapping[i], owner[k] if k < deleted else -1
            change = pull[i, k] - pull[i, old]
            if j >= 0:
                change += pull[j, old] - pull[j, k]
                if relaxation.first.edge_at[i, j] >= 0 and relaxation.second.edge_at[old, k] >= 0:
                    # Their own edge was taken off twice, and it comes back the other way round.
                    change += _edge_change(relaxation, i, j, old, k)
                    change += _edge_change(relaxation, i, j, k, old)
            if change < -noise:
                improved, mapping[i], owner[k], owner[old] = True, k, i, j
                _pull_neighbours(relaxation, pull, i, old, -1.0)
                _pull_neighbours(relaxation, pull, i, k, 1.0)
                if j >= 0:
                    mapping[j] = old
                    _pull_neighbours(relaxation, pull, j, k, -1.0)
                    _pull_neighbours(relaxation, pull, j, old, 1.0)
    return improved


@inner_kernel
def _edge_change(relaxation: Relaxation, i: int, j: int, k: int, other: int) -> float:
    """For pairing the edge from i to j with that from k to `other`. Zero for self-loops."""
    first, second, share = relaxation.first, relaxation.second, relaxation.share
    for a in range(first.start[i], first.start[i + 1]):
        if first.head[a] == j:
            for b in range(second.start[k], second.start[k + 1]):
                if second.head[b] == other:
                    return share[a, b] + share[first.twin[a], second.twin[b]]
    return 0.0


@inner_kernel
def _pull_neighbours(relaxation: Relaxation, pull: np.ndarray, i: int, k: int, sign: float) -> None:
    """Add or remove what pairing i with k offers to the pairs of their neighbours."""
    first, second, share = relaxation.first, relaxation.second, relaxation.share
    if k < len(second.start) - 1:
        for a in range(first.start[i], first.start[i + 1]):
            for b in range(second.start[k], second.start[k + 1]):
                change = share[a, b] + share[first.twin[a], second.twin[b]]
                pull[first.head[a], second.head[b]] += sign * change
