"""One scatter, or two side by side, as a single picture."""

from collections.abc import Collection
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from engine.figures.pictures import Scatter, Scatters
from ui.plots.scatter import ScatterView


class ScatterPair(QWidget):
    picked = Signal(list)
    picture: Scatter | Scatters | None = None

    def __init__(self) -> None:
        super().__init__()
        self.views = ScatterView(), ScatterView()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for view, name in zip(self.views, ("Cards", "Cards on the next two axes"), strict=True):
            view.setAccessibleName(name)
            view.picked.connect(self.picked)
            layout.addWidget(view, 1)
        self.views[1].hide()

    def set_picture(self, picture: Scatter | Scatters) -> None:
        self.picture = picture
        scatters = picture.scatters if isinstance(picture, Scatters) else (picture,)
        self.views[1].setVisible(len(scatters) > 1)
        self.views[0].set_picture(replace(scatters[0], legend=()) if scatters[1:] else scatters[0])
        for scatter in scatters[1:]:  # one key does for both
            self.views[1].set_picture(scatter)

    def mark(self, names: Collection[str]) -> None:
        for view in self.views:
            view.mark(names)

    def zoom(self, factor: float) -> None:
        for view in self.views:
            view.zoom(factor)

    def fit(self) -> None:
        for view in self.views:
            view.fit()
