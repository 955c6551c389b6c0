"""Named points on paper."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.figures.drawing.frame import Frame
from engine.figures.drawing.keys import SMALLEST, Swatch, colour_key, name_key
from engine.figures.drawing.paper import FAINT, INK, MUTED, Paper, draw
from engine.figures.labels import MOST_WITH_LEADERS, Label, on_one_line, shortened
from engine.figures.map_extras import arrow_head
from engine.figures.pictures import HOLLOW, Scatter, Scatters, tags_or_numbers
from engine.figures.pile_layout import BOLD, Box
from engine.model.piles import Array
from engine.model.text import listed

PILE_TAG, WORD = "#fdf0cf", "#9c3d00"
LONGEST_EXTRA, HULL_NAME = 40, 11  # in letters, and in ems


@draw.register
def _scatter(picture: Scatter, paper: Paper) -> None:
    _scatters(Scatters((picture,)), paper)


@draw.register
def _scatters(picture: Scatters, paper: Paper) -> None:
    first, width = picture.scatters[0], paper.width / len(picture.scatters)
    low, high = first.bounds()
    shape = np.clip((high - low)[1] / (high - low)[0], 0.6, 1.2)
    height = paper.room or (width - 4 * paper.size) * shape + 3.5 * paper.size
    panels = [
        _Panel(scatter, paper, Box(paper.left + number * width, paper.y, width, height))
        for number, scatter in enumerate(picture.scatters)
    ]
    texts, size, labels = _naming(paper, panels)
    for panel, own in zip(panels, labels, strict=True):
        panel.draw(texts, size, own)
    paper.y += height
    keys: list[tuple[str, str, Swatch]] = [(text, colour, "dot") for text, colour in first.legend]
    if first.hollow is not None and first.hollow.any():
        keys.append((HOLLOW, MUTED, "ring"))
    colour_key(paper, keys, first.legend_title)
    paper.paragraph(" ".join(filter(None, [first.note, *_left_out(first, texts, labels)])))
    if [*texts] != [*map(on_one_line, first.names)]:
        name_key(paper, list(zip(texts, first.names, strict=True)))


def _naming(paper: Paper, panels: list["_Panel"]) -> tuple[Sequence[str], float, list[list[Label]]]:
    """The names whole if all have room, perhaps smaller, and otherwise their tags."""
    picture = panels[0].picture
    names = [*map(on_one_line, picture.names)]
    tags = tags_or_numbers(picture.tags, len(names))
    if max(map(len, names)) <= max(map(len, tags)) + 1:
        tags = names
    sizes = dict.fromkeys([paper.small, min(paper.small, max(SMALLEST, 0.8 * paper.small))])
    tries = [(texts, size) for texts in (names, tags) for size in sizes]
    if len(names) > 3 * MOST_WITH_LEADERS:
        tries = [(tags, min(sizes))]
    for texts, size in tries:
        labels = [panel.labels(texts, size) for panel in panels]
        cards = [label for own in labels for label in own if label.point < len(names)]
        is_tidy = texts is tags or 3 * sum(bool(label.leader) for label in cards) <= len(cards)
        if len(cards) == len(names) * len(panels) and is_tidy:
            break
    return texts, size, labels


def _left_out(picture: Scatter, texts: Sequence[str], labels: list[list[Label]]) -> list[str]:
    named = set.intersection(*({label.point for label in own} for own in labels))
    extras = enumerate(picture.extras, len(texts))
    missing = [text for point, text in enumerate(texts) if point not in named]
    missing += [extra.name for point, extra in extras if extra.name and point not in named]
    if len(missing) > 20:
        return [f"There is no room for {len(missing):,} labels."]
    return [f"There is no room to label {listed(missing, 20)}."] if missing else []


class _Panel:
    def __init__(self, picture: Scatter, paper: Paper, room: Box) -> None:
        self.picture, self.paper = picture, paper
        frame = self.frame = Frame(paper, room, picture.x_label, picture.y_label)
        self.area = frame.box.width, frame.box.height
        area, photos = np.array(self.area), paper.photos and picture.has_photos
        each = 0.25 * np.sqrt(area.prod() / len(picture.names))
        self.radius = float(np.clip(each, 10, 22)) if photos else 2.5
        low, high = picture.bounds()
        unit = (np.maximum(area - self.radius, area / 2) / (high - low)).min()
        frame.low, frame.high = ((low + high + side * area / unit) / 2 for side in (-1, 1))
        self.places = frame.at(picture.all_points)
        self._within = self.places - frame.box[:2]
        self.pictured = (
            picture.pictured(self._within, 2 * self.radius + 1, self.area) if photos else []
        )
        self._extras = [  # the lines of each name
            paper.wrapped(extra.name, HULL_NAME * paper.small)
            if extra.mark == "hull"
            else [shortened(extra.name, LONGEST_EXTRA)]
            for extra in picture.extras
        ]

    def labels(self, texts: Sequence[str], size: float) -> list[Label]:
        widest = [max(lines, key=self.paper.measure) for lines in self._extras]
        widths = np.array([self.paper.measure(text, size) for text in (*texts, *widest)])
        widths[self.picture.marked_as("hull")] *= BOLD
        arguments = self._within, widths, 1.1 * size, self.area, self.radius
        return self.picture.labels(
            *arguments, pictured=self.pictured, patient=True, lines=[*map(len, self._extras)]
        )

    def draw(self, texts: Sequence[str], size: float, labels: list[Label]) -> None:
        picture, paper, (left, top, width, height) = self.picture, self.paper, self.frame.box
        x, y = origin = self.frame.at(np.zeros(2))
        paper.lines([[(left, y), (left + width, y)], [(x, top), (x, top + height)]], FAINT, 0.4)
        self._extra_marks(origin)
        tints, cards = np.array(picture.point_colours), self.places[: len(texts)]
        hollow = np.zeros(len(tints), bool) if picture.hollow is None else picture.hollow
        for tint in dict.fromkeys(picture.point_colours) if picture.outlines is not None else ():
            rings = self.frame.at(picture.outlines[tints == tint])  # type: ignore[index]
            paper.shapes(rings, tint, "" if picture.crowded else tint, 0.06, 0.5)
        for tint, empty in dict.fromkeys(zip(picture.point_colours, hollow.tolist(), strict=True)):
            own = cards[(tints == tint) & (hollow == empty)]
            paper.dots(own, tint, 2.6 if picture.crowded else 3.6, empty)
        for point in self.pictured:
            x, y = self.places[point] - self.radius
            room = Box(x, y, 2 * self.radius, 2 * self.radius)
            box = paper.photo(picture.photos[point] or b"", room)
            paper.boxes([box], edge=tints[point], width=1)
        names, corner = [*([text] for text in texts), *self._extras], np.array([left, top])
        leaders = ([self.places[e.point], corner + e.leader] for e in labels if e.leader)
        paper.lines(leaders, MUTED, 0.3)
        for label in labels:
            for number, line in enumerate(names[label.point]):
                place = left + label.left, top + label.top + (0.65 + 1.1 * number) * size
                paper.text(*place, line, size, **self._style(label.point))
        self.frame.draw_axes()

    def _extra_marks(self, origin: Array) -> None:
        paper, picture = self.paper, self.picture
        for extra in picture.extras:
            if extra.ring is not None:
                paper.shapes([self.frame.at(extra.ring)], extra.colour, extra.colour, 0.13, 0.7)
        paper.lines(self.frame.at(picture.spokes), "#bbbbbb", 0.4)
        tips = self.places[picture.marked_as("arrow")]
        paper.lines(([origin, tip] for tip in tips), MUTED, 0.8)
        paper.shapes((arrow_head(origin, tip, 5) for tip in tips), MUTED)
        paper.dots(self.places[picture.marked_as("pile")], INK, 3.5, marker="+")
        paper.dots(self.places[picture.marked_as("word")], WORD, 2.5, marker="x")
        others = self.places[len(picture.names) :]
        tints = np.array([e.colour if e.mark == "dot" else "" for e in picture.extras], str)
        for tint in filter(None, dict.fromkeys(tints.tolist())):
            paper.dots(others[tints == tint], tint, 3)

    def _style(self, point: int) -> dict[str, Any]:
        if point < len(self.picture.names):
            return {}
        backing = {"ec": "none", "pad": 0.4}
        styles: dict[str, dict[str, Any]] = {
            "pile": {"bbox": {"fc": self.paper.tint(PILE_TAG), **backing}},
            "word": {"colour": WORD, "style": "italic"},
            "arrow": {"colour": MUTED},
            "hull": {"weight": "bold", "bbox": {"fc": "white", "alpha": 0.6, **backing}},
        }
        return styles[self.picture.extras[point - len(self.picture.names)].mark]
