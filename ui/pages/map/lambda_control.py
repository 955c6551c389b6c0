"""The λ slider and its number box, as one control."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from ui.widgets.basics import DecimalBox, captioned, label

STEPS = 1000


class LambdaControl(QWidget):
    changed = Signal(float)

    def __init__(self, value: float, *more: QWidget) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(STEPS)
        self.slider.setSingleStep(STEPS // 100)
        self.slider.setPageStep(STEPS // 10)
        self.slider.setAccessibleName("λ")
        self.box = DecimalBox(decimals=3, maximum=1, singleStep=0.05)
        self.box.setKeyboardTracking(False)
        self.box.setValue(value)
        self.slider.setValue(round(value * STEPS))
        self.slider.valueChanged.connect(lambda step: self.box.setValue(step / STEPS))
        self.box.valueChanged.connect(self._on_value)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(captioned("λ", self.box))
        layout.addSpacing(8)
        layout.addWidget(label("MCA", "muted", wrap=False))
        layout.addWidget(self.slider, 1)
        layout.addWidget(label("Between groups", "muted", wrap=False))
        layout.addSpacing(8)
        for widget in more:
            layout.addWidget(widget)

    def show_value(self, value: float) -> None:
        """Without a signal."""
        if value != self.box.value():
            with QSignalBlocker(self):
                self.box.setValue(value)

    def _on_value(self, value: float) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(value * STEPS))
        self.changed.emit(value)
