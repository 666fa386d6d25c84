"""Where a board's named places go in a picture.

A point is a complex number, with y upward, in units of about one space. Places without a position
are laid out by stress majorisation: each pair is drawn as far apart as the roads between are long.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nwsim.box.board import Board

Array = NDArray[Any]

DIRECTIONS = {"n": 1j, "e": 1 + 0j, "s": -1j, "w": -1 + 0j}
LEAST_APART = 3.2
WIDEST = 150.0  # one stray position must not make the picture endless
SIDE_WEIGHT = 3.0  # how much more the direction of a road from a crossroad counts than its length
ROUNDS = 120
GOLDEN_ANGLE = 2.399963


def place_points(board: Board, positions: Mapping[str, complex]) -> Array:
    """One point for each of `board.places`. The same board always gives the same points."""
    distances = _distances(board)
    # Of places that share a position, only one can keep it.
    pinned = {point: place for place, point in reversed(list(positions.items()))}.values()
    given = np.array([place in pinned for place in board.places])
    points = np.array([positions.get(place, 0j) for place in board.places], complex)
    if given.any():
        points[given] -= points[given].mean()
        points *= _scale(board, points, given, distances)
    if not given.all():
        stress = _Stress(board, distances, given)
        tries = (stress.settle(np.where(given, points, start)) for start in _starts(distances))
        best = min(tries, key=stress.cost)
        return _pushed_apart(best) * _enlargement(board, best)
    return _pushed_apart(points)


def _span(plain_spaces: int) -> float:
    """How long a road would like to be. A very long one has its spaces closer together."""
    return 2.7 + 0.85 * min(plain_spaces, 8) + 0.55 * max(plain_spaces - 8, 0)


def _spans(board: Board) -> Iterator[tuple[int, int, float]]:
    return ((path[0], path[-1], _span(len(path) - 2)) for path in board.road_spaces)


def _distances(board: Board) -> Array:
    count = len(board.places)
    distances = np.full((count, count), np.inf)
    for one, other, span in _spans(board):
        distances[one, other] = distances[other, one] = min(span, distances[one, other])
    for one, other, span in _spans(board):  # a longer road beside a short one needs some room too
        distances[one, other] = distances[other, one] = max(distances[one, other], min(span, 6))
    np.fill_diagonal(distances, 0)
    for by in range(count):
        distances = np.minimum(distances, distances[:, by, None] + distances[by])
    joined = np.isfinite(distances)
    return np.where(joined, distances, distances[joined].max() / 2 + 2 * LEAST_APART)


def _scale(board: Board, points: Array, given: Array, distances: Array) -> float:
    """Enough for the most cramped road, unless it is far out of line with the others."""
    apart = np.abs(points[:, None] - points)
    known = given[:, None] & given & (apart > 1e-9)
    if not known.any():
        return 1.0
    needs = [distances[a, b] / apart[a, b] for a, b, _ in _spans(board) if known[a, b]]
    usual = np.median(needs) if needs else 0.85 * np.median(distances[known] / apart[known])
    return float(min(max(needs, default=usual), 1.5 * usual, WIDEST / apart[known].max()))


def _enlargement(board: Board, points: Array) -> float:
    """How much to enlarge a layout in which roads cross, or came out too short."""
    segments = points[np.array([(one, other) for one, other, _ in _spans(board)])]
    roads = ((min(span, 6), abs(points[a] - points[b])) for a, b, span in _spans(board) if a != b)
    needs = (span / max(drawn, LEAST_APART) for span, drawn in roads)
    wanted = max(0.95 * max(needs, default=0), 1 + 0.15 * _crossings(segments))
    return float(min(wanted, 2.0))


def _starts(distances: Array) -> Iterator[Array]:
    """The rough shape of the board, turned and mirrored, and shaken harder at each try."""
    count = len(distances)
    centred = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(-centred @ distances**2 @ centred / 2)
    shape = (vectors[:, -2:] * np.sqrt(np.abs(values[-2:]))) @ np.array([1j, 1])
    chance = np.random.default_rng(0)
    for number in range(32 if count <= 64 else 2):
        shake = chance.normal(size=count) + 1j * chance.normal(size=count)
        turned = (shape.conj() if number % 2 else shape) * 1j ** (number // 2)
        yield turned + shake * (0.1 + number // 8 * np.abs(shape).mean() / 2)


class _Stress:
    def __init__(self, board: Board, distances: Array, given: Array) -> None:
        self._distances, self._free = distances, ~given
        self._ends = np.array([(one, other) for one, other, _ in _spans(board)])
        self._weights = np.divide(1, distances**2, np.zeros_like(distances), where=distances > 0)
        self._sides = list(_sides(board))
        self._pull = np.zeros(len(distances), complex)
        ties = self._weights.copy()
        for crossroad, other, offset in self._sides:
            weight = SIDE_WEIGHT / abs(offset) ** 2
            ties[[crossroad, other], [other, crossroad]] += weight
            self._pull[[crossroad, other]] += [-weight * offset, weight * offset]
        laplacian = np.diag(ties.sum(axis=1) + 1e-9) - ties
        self._to_given = laplacian[self._free] * given
        self._inverse = np.linalg.inv(laplacian[self._free][:, self._free])

    def settle(self, points: Array) -> Array:
        wanted = self._weights * self._distances
        for _ in range(ROUNDS):
            between = points[:, None] - points
            push = (wanted * between / np.maximum(np.abs(between), 1e-9)).sum(axis=1) + self._pull
            # Not `@`: on matrices this small, the threads of BLAS cost more than they save.
            load = push[self._free] - (self._to_given * points).sum(axis=1)
            points[self._free] = (self._inverse * load).sum(axis=1)
        return points

    def cost(self, points: Array) -> float:
        errors = np.abs(points[:, None] - points) - self._distances
        askew = sum(abs((points[b] - points[a]) / offset - 1) ** 2 for a, b, offset in self._sides)
        stress = (self._weights * errors**2).sum() / 2 + SIDE_WEIGHT * askew
        return round(float(stress + 2 * _crossings(points[self._ends])), 3)


def _sides(board: Board) -> Iterator[tuple[int, int, complex]]:
    """For each road from a crossroad: that place, the other end, and where that should lie."""
    for (*ends, _), (one, other, span) in zip(board.roads, _spans(board), strict=True):
        for end, here, there in zip(ends, (one, other), (other, one), strict=True):
            for gate in board.road_ends[end][1] if here != there else ():
                yield here, there, DIRECTIONS[gate.side] * span


def _crossings(segments: Array) -> int:
    start, along = segments[:, :1], segments[:, 1:] - segments[:, :1]
    first, second = (((end - start) * along.conj()).imag for end in segments.T)
    straddles = first * second < -1e-6
    return int((straddles & straddles.T).sum()) // 2


def _pushed_apart(points: Array) -> Array:
    # The nudge gives places that share one position a direction in which to part.
    points = points + 1e-6 * np.exp(1j * GOLDEN_ANGLE * np.arange(len(points)))
    for _ in range(ROUNDS):
        between = points[:, None] - points
        apart = np.abs(between) + np.eye(len(points)) * LEAST_APART
        overlap = np.maximum(LEAST_APART - apart, 0)
        if overlap.max() < 0.05:
            break
        points = points + (between / np.maximum(apart, 1e-12) * overlap).sum(axis=1) / 2
    return points
