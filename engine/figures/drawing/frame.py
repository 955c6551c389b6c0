"""Two axes on paper, with their ticks and titles."""

import numpy as np

from engine.figures.drawing.paper import INK, Paper
from engine.figures.pile_layout import Box
from engine.figures.ticks import ticks
from engine.model.piles import Array

TICK = 2.5


class Frame:
    """`box` is what the titles and ticks leave of `room`. An axis with no title is not drawn."""

    def __init__(self, paper: Paper, room: Box, x_label: str, y_label: str = "") -> None:
        self.paper, self._room = paper, room
        line = 1.2 * paper.size
        self._y_title = (
            paper.wrapped(y_label, room.height - 3 * line, paper.size) if y_label else []
        )
        left = line * len(self._y_title) + paper.measure("−0.25") + 2 * TICK if y_label else 0
        width = room.width - left - paper.small
        self._x_title = paper.wrapped(x_label, width, paper.size)
        below = line * (len(self._x_title) + 1) + 2 * TICK
        top = paper.small / 2
        self.box = Box(room.left + left, room.top + top, width, room.height - below - top)
        self.low, self.high = np.zeros(2), np.ones(2)

    def at(self, points: Array) -> Array:
        shares = (np.asarray(points, float) - self.low) / (self.high - self.low)
        left, top, width, height = self.box
        return shares * (width, -height) + (left, top + height)

    def draw_axes(self, whole_numbers: bool = False) -> None:
        """Once `low` and `high` are set."""
        paper, (left, top, width, height) = self.paper, self.box
        bottom, line = top + height, 1.2 * paper.size
        lines = [[(left, bottom), (left + width, bottom)]]
        for value, text in self._ticks(0, width / (5.5 * paper.small), whole_numbers):
            x = self.at(np.array([value, 0]))[0]
            lines.append([(x, bottom), (x, bottom + TICK)])
            paper.text(x, bottom + TICK + line / 2, text, ha="center")
        y = bottom + 2 * TICK + line * (1 + len(self._x_title) / 2)
        paper.text_lines(left + width / 2, y, self._x_title, paper.size, ha="center")
        if self._y_title:
            lines.append([(left, top), (left, bottom)])
            for value, text in self._ticks(1, height / (3 * paper.small), False):
                y = self.at(np.array([0, value]))[1]
                lines.append([(left - TICK, y), (left, y)])
                paper.text(left - TICK - 1.5, y, text, ha="right")
            for number, text in enumerate(self._y_title):
                x = self._room.left + line * (number + 0.4)
                paper.text(x, top + height / 2, text, paper.size, ha="center", rotation=90)
        paper.lines(lines, INK)

    def _ticks(self, axis: int, room: float, whole_numbers: bool) -> list[tuple[float, str]]:
        return ticks(self.low[axis], self.high[axis], room, whole_numbers)
