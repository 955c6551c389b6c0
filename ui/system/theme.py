"""Light and dark, the style sheet, and icons that follow both."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

import resources
from ui.state import preferences

THEMES = ("system", "light", "dark")
_COLOURS = {  # light, dark
    "window": ("#f4f5f7", "#22252a"),
    "base": ("#ffffff", "#17191d"),
    "stripe": ("#f6f8fa", "#1d2025"),
    "button": ("#fbfbfc", "#33373e"),
    "text": ("#1c2128", "#e6e8eb"),
    "muted": ("#5a6470", "#a0a8b3"),
    "faint": ("#9aa1aa", "#7b838e"),
    "line": ("#d3d8de", "#3d424a"),
    "accent": ("#0b66a8", "#2f7fc1"),
    "link": ("#0b66a8", "#7cbcf0"),
    "word": ("#9c3d00", "#f2b07a"),
    "note": ("#e3eef8", "#1f3345"),
    "good": ("#d9f1e3", "#17402e"),
    "warning": ("#fdf0cf", "#4a3b14"),
    "error": ("#b3261e", "#b3261e"),
}
_ROLES = {
    "window": ("Window",),
    "base": ("Base", "ToolTipBase"),
    "stripe": ("AlternateBase",),
    "button": ("Button",),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText"),
    "muted": ("PlaceholderText",),
    "line": ("Mid",),
    "accent": ("Highlight", "Accent"),
    "link": ("Link", "LinkVisited"),
}


def is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def colour(name: str) -> QColor:
    return QColor(_COLOURS[name][is_dark()])


def chosen_theme() -> str:
    return str(preferences.settings().value("theme", THEMES[0]))


def choose_theme(theme: str) -> None:
    preferences.settings().setValue("theme", theme)
    apply_theme()


def apply_theme() -> None:
    app, theme = QApplication.instance(), chosen_theme()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = theme == "dark" or (theme == "system" and system_is_dark)
    colours = {name: pair[dark] for name, pair in _COLOURS.items()}
    palette = QPalette(QColor(colours["button"]), QColor(colours["window"]))
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], QColor(colours[name]))
    palette.setColor(QPalette.ColorRole.HighlightedText, QColor("white"))
    for role in _ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], colours["faint"])
    sheet = (resources.FOLDER / "style.qss").read_text(encoding="utf-8")
    for name, value in colours.items():
        sheet = sheet.replace(f"@{name}", value)
    sheet = sheet.replace("@icons", (resources.FOLDER / "icons").as_posix())
    if sheet != app.styleSheet():
        app.setPalette(palette)
        app.setStyleSheet(sheet)


def icon(name: str) -> QIcon:
    return _icon(name, colour("muted").name())


@cache
def _icon(name: str, ink: str) -> QIcon:
    drawing = (resources.FOLDER / "icons" / f"{name}.svg").read_bytes()
    result = QIcon()
    for mode, stroke in ((QIcon.Mode.Normal, ink), (QIcon.Mode.Selected, "white")):
        image = QImage.fromData(drawing.replace(b"currentColor", stroke.encode()))
        result.addPixmap(QPixmap.fromImage(image), mode)
    return result
