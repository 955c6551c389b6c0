"""A heatmap on paper."""

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from engine.figures import colours
from engine.figures.drawing.paper import (
    LABEL_POINTS,
    LINE_HEIGHT,
    add_key,
    draw,
    fitted,
    size_in_points,
    text_width,
)
from engine.figures.labels import every_nth
from engine.figures.pictures import Heatmap

CRISP_PIXELS = 1200


@draw.register
def _heatmap(picture: Heatmap, figure: Figure, photos: bool) -> None:
    axes, scale, count = figure.add_subplot(), picture.scale, len(picture.names)
    palette = scale.palette()
    # Many viewers smooth an image as they enlarge it, so each cell is made several pixels wide.
    down, across = np.maximum(1, CRISP_PIXELS // np.array(picture.shades.shape))
    axes.imshow(
        palette[picture.shades.repeat(down, axis=0).repeat(across, axis=1)],
        extent=(-0.5, len(picture.column_names) - 0.5, count - 0.5, -0.5),
        interpolation="none" if count <= CRISP_PIXELS else "auto",
        aspect="auto" if picture.columns else "equal",
    )
    keys = list(zip(scale.categories, scale.stops, strict=False))
    keys += [(scale.missing, colours.UNRECORDED)] * picture.has_unrecorded
    add_key(figure, [(name, Patch(color=colour)) for name, colour in keys])
    if not scale.categories:
        ramp = ScalarMappable(Normalize(scale.low, scale.high), ListedColormap(palette[:-1] / 255))
        figure.colorbar(ramp, ax=axes, label=scale.label, shrink=0.6)

    # The longest names decide the margins, and the margins how many names fit.
    widest = 0.25 * 72 * figure.get_size_inches().min()
    sides = [
        (axis, [fitted(text, widest) for text in names], turn)
        for axis, names, turn in (
            (axes.xaxis, picture.column_names, 90),
            (axes.yaxis, picture.names, 0),
        )
    ]
    for axis, texts, turn in sides:
        axis.set_ticks([0], [max(texts, key=text_width)], rotation=turn, fontsize=LABEL_POINTS)
    for (axis, texts, turn), room in zip(sides, size_in_points(axes), strict=True):
        step = every_nth(len(texts), room, LINE_HEIGHT)
        axis.set_ticks(
            range(0, len(texts), step), texts[::step], rotation=turn, fontsize=LABEL_POINTS
        )
