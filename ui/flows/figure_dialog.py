"""How a figure is saved, beside a preview of it."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLabel,
    QLineEdit,
    QScrollArea,
    QSpinBox,
    QWidget,
)

from engine.figures.export import FIGURE_FORMATS, Drawing, FigureOptions, drawing_of
from engine.figures.pictures import Picture
from ui.system.tasks import Runner
from ui.widgets.basics import STRETCH, DecimalBox, choice, column, label, row
from ui.widgets.dialogs import Dialog

PREVIEW_WIDTH, SETTLE_MS = 600, 150


class FigureDialog(Dialog):
    def __init__(self, parent: QWidget, picture: Picture, options: FigureOptions) -> None:
        self._picture = picture
        self.kind = choice("Format", ((name.upper(), name) for name in FIGURE_FORMATS))
        self.kind.setCurrentIndex(self.kind.findData(options.format))
        self.title = QLineEdit(placeholderText="None")
        self.across = DecimalBox(minimum=6, maximum=120, decimals=1, suffix=" cm")
        self.down = DecimalBox(maximum=120, decimals=1, suffix=" cm")
        self.down.setSpecialValueText("as it needs")
        self.font_size = DecimalBox(minimum=5, maximum=24, decimals=1, suffix=" pt")
        self.dpi = QSpinBox(minimum=72, maximum=1200, singleStep=50, suffix=" dpi")
        self.greyscale, self.photos = QCheckBox("&Greyscale"), QCheckBox("Include the &photos")
        self.name_key = QCheckBox("&Key to numbered cards")
        self.preview, self.notes = QLabel(), label(role="muted")
        self.preview.setAccessibleName("Preview")
        self.preview.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter)
        form = QFormLayout(settings := QWidget())
        form.addRow("&Title", self.title)
        form.addRow("&Format", self.kind)
        self._redraw = QTimer(singleShot=True, interval=SETTLE_MS)
        for caption, box, value in (
            ("&Width", self.across, options.width_cm),
            ("&Height", self.down, options.height_cm),
            ("Font &size", self.font_size, options.font_size),
            ("&Resolution", self.dpi, options.dpi),
        ):
            box.setProperty("value", value)
            box.valueChanged.connect(self._changed)
            form.addRow(caption, box)
        for tick, state in (
            (self.greyscale, options.greyscale),
            (self.name_key, True),
            (self.photos, options.photos),
        ):
            tick.setChecked(state)
            tick.toggled.connect(self._changed)
            form.addRow("", tick)
        form.setRowVisible(self.photos, picture.has_photos)
        self.title.textChanged.connect(self._changed)
        sheet = QScrollArea(widgetResizable=True)
        sheet.setWidget(self.preview)
        sheet.setMinimumSize(PREVIEW_WIDTH + 24, min(640, parent.window().height() - 120))
        side = column(settings, self.notes, STRETCH)
        side.setFixedWidth(270)
        super().__init__(parent, "Save picture", "Save…", row(side, sheet, grow=sheet))
        self.setMinimumWidth(self.minimumSizeHint().width())
        self._runner = Runner(self)
        self._redraw.setParent(self)
        self._redraw.timeout.connect(self._draw)
        self.finished.connect(self._runner.cancel)
        self._draw()

    @property
    def options(self) -> FigureOptions:
        return FigureOptions(
            self.kind.currentData(),
            self.across.value(),
            self.down.value() and max(4, self.down.value()),
            self.dpi.value(),
            self.photos.isChecked(),
            self.font_size.value(),
            self.greyscale.isChecked(),
            self.name_key.isChecked(),
        )

    def _changed(self) -> None:
        self._redraw.start()

    def _draw(self) -> None:
        pixels = PREVIEW_WIDTH * self.devicePixelRatio()
        options = replace(self.options, format="png", dpi=int(pixels * 2.54 / self.across.value()))
        picture, title = self._picture, self.title.text().strip()
        self._runner.run(
            lambda _: drawing_of(picture, options, title),
            self._show,
            lambda error: self.notes.setText(str(error)),
        )

    def _show(self, drawn: Drawing) -> None:
        pixmap = QPixmap()
        pixmap.loadFromData(drawn.content)
        pixmap.setDevicePixelRatio(self.devicePixelRatio())
        self.preview.setPixmap(pixmap)
        size = f"{self.across.value():g} by {drawn.height_cm:.1f} cm."
        self.notes.setText(" ".join([size, *drawn.notes]))
