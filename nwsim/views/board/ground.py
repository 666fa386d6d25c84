"""Keeping track of which parts of a picture are taken."""

import numpy as np

from nwsim.views.board.placing import Array

CELL = 0.25
_ROW = 1 << 20  # a cell is one number: its column times this, plus its row
_AROUND = np.array([across * _ROW + up for across in (-1, 0, 1) for up in (-1, 0, 1)])


class Ground:
    """A grid without bounds, of what it costs to draw over each cell."""

    def __init__(self) -> None:
        self._costs: dict[int, float] = {}

    def cover(self, points: Array, cost: float) -> None:
        """Takes the cells of these points, and those around them."""
        for cell in set((_cells(points)[:, None] + _AROUND).ravel().tolist()):
            self._costs[cell] = max(cost, self._costs.get(cell, 0))

    def cost(self, points: Array) -> float:
        return sum(self._costs.get(cell, 0) for cell in _cells(points).tolist())


def _cells(points: Array) -> Array:
    return (np.rint(points.real / CELL) * _ROW + np.rint(points.imag / CELL)).astype(np.int64)


def patch(centre: complex, half: complex) -> Array:
    """Points that fill a rectangle."""
    across, up = (np.linspace(-h, h, int(2 * h / CELL) + 2) for h in (half.real, half.imag))
    return centre + (across[:, None] + 1j * up).ravel()


def length_of(line: Array) -> float:
    return float(np.abs(np.diff(line)).sum())


def evenly(line: Array, apart: float = CELL) -> Array:
    """Points at equal distances along a line."""
    along = np.concatenate([[0], np.abs(np.diff(line)).cumsum()])
    return np.interp(np.linspace(0, along[-1], int(along[-1] / apart) + 2), along, line)
