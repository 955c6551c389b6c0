"""Pictures on paper. Each kind has a module here, which registers with `draw`."""

from engine.figures.drawing import chart, heatmap, piles, reduct, scatter, tree
from engine.figures.drawing.paper import on_paper

__all__ = ["chart", "heatmap", "on_paper", "piles", "reduct", "scatter", "tree"]
