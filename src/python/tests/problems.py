"""Problems with known answers, and a brute-force solver that shares nothing with the package."""

import functools
import itertools
import random
from collections import defaultdict

from gavotte import Colored, Problem

QUEENS = {1: 1, 2: 0, 3: 0, 4: 2, 6: 4, 8: 92, 10: 724, 12: 14200, 13: 73712}


def queens(n, **more):
    squares = itertools.product(range(n), repeat=2)
    options = [[("row", r), ("column", c), ("up", r + c), ("down", r - c)] for r, c in squares]
    diagonals = {item for option in options for item in option[2:]}
    return Problem(options, secondary=diagonals, **more)


def priced_queens(n):
    generator = random.Random(n)
    return queens(n, costs=[generator.randrange(-1000, 1000) for _ in range(n * n)])


def dominoes(side):
    across = [[(r, c), (r, c + 1)] for r in range(side) for c in range(side - 1)]
    return Problem(across + [[cell[::-1] for cell in domino] for domino in across])


@functools.cache
def endless():
    """Colours a Mycielski graph with one colour too few. Only a vast search shows that it fails."""
    size, edges = 2, [(0, 1)]
    for _ in range(7):
        shadows = [(a, b + size) for edge in edges for a, b in (edge, edge[::-1])]
        edges += shadows + [(size + vertex, 2 * size) for vertex in range(size)]
        size = 2 * size + 1
    around = [[edge for edge in edges if vertex in edge] for vertex in range(size)]
    options = [[v, *((edge, c) for edge in around[v])] for v in range(size) for c in range(8)]
    costs = [n**2 % 17 for n in range(len(options))]
    return Problem(options, secondary=itertools.product(edges, range(8)), costs=costs)


def random_case(seed):
    """The arguments of a small problem that mixes every feature."""
    generator = random.Random(seed)
    primary = ["a", ("a", 1), "b:red", 7][: generator.randint(1, 4)]
    secondary = [None, frozenset([1])][: generator.randint(0, 2)]

    def option():
        items = generator.sample(primary, generator.randint(1, min(2, len(primary))))
        for item in secondary:
            items += generator.choice([[], [], [item], [Colored(item, 0)], [Colored(item, None)]])
        return items

    options = [option() for _ in range(generator.randint(0, 10))]
    bounds = [2, (0, 1), (1, 3), (1, None)]
    return {
        "options": options,
        "primary": primary,
        "secondary": secondary,
        "multiplicities": {
            i: generator.choice(bounds) for i in primary if generator.random() < 0.4
        },
        "costs": [generator.randint(-9, 9) for _ in options],
    }


def brute_force(options, primary, secondary, multiplicities, costs):
    """Every solution as (cost, options), cheapest first."""

    def suits(item, uses):
        if item in secondary:
            return len(uses) <= 1 or (isinstance(uses[0], Colored) and len(set(uses)) == 1)
        wanted = multiplicities.get(item, 1)
        low, high = wanted if isinstance(wanted, tuple) else (wanted, wanted)
        return low <= len(uses) <= (high or len(options))

    def solves(chosen):
        uses = defaultdict(list)
        for use in itertools.chain.from_iterable(options[index] for index in chosen):
            uses[use.item if isinstance(use, Colored) else use].append(use)
        return all(suits(item, uses[item]) for item in primary + secondary)

    indices = range(len(options))
    subsets = (s for n in range(len(options) + 1) for s in itertools.combinations(indices, n))
    return sorted((sum(costs[i] for i in s), list(s)) for s in subsets if solves(s))
