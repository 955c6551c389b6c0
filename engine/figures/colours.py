"""Colours, all safe for colour-blind readers. Grey means unrecorded, and nothing else."""

from collections.abc import Sequence

UNRECORDED = "#9b9b9b"
NO_VALUE = "#6b5b4b"
# Okabe and Ito's set, without its black and its pale yellow, then four of Tol's muted set.
CATEGORIES = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
    "#999933", "#882255", "#44aa99", "#aa4499",
)  # fmt: skip
MAIN, HIGHLIGHT = CATEGORIES[0], CATEGORIES[5]
VIRIDIS = (
    "#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c", "#28ae80", "#5ec962", "#addc30",
    "#fde725",
)  # fmt: skip
BLUES = ("#ffffff", "#c4dcef", "#7db4dc", "#3584bf", "#0a4a7a")
DIVERGING = ("#0a4a7a", "#56a0d3", "#f7f7f7", "#f0a04b", "#a63c00")
# On a dark screen, nought is dark too.
IN_THE_DARK: dict[tuple[str, ...], tuple[str, ...]] = {
    BLUES: ("#22262b", "#1f4a6e", "#2f76ad", "#6fb0de", "#cfe7f8"),
    DIVERGING[::-1]: ("#ffb570", "#b0601c", "#22262b", "#2f76ad", "#9fd0f5"),
}
APART, DISPUTED, TOGETHER = VIRIDIS[0], VIRIDIS[4], VIRIDIS[-1]


def category_colour(index: int) -> str:
    return CATEGORIES[index % len(CATEGORIES)]


def lightness(rgb: Sequence[float]) -> float:
    """In the units of its red, green and blue."""
    return 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2]
