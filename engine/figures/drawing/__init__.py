"""Pictures on a matplotlib figure. Each kind has a module here, which registers with `draw`."""

from engine.figures.drawing import chart, heatmap, reduct, scatter, tree
from engine.figures.drawing.paper import draw

__all__ = ["chart", "draw", "heatmap", "reduct", "scatter", "tree"]
