"""The report as one HTML page, which needs no other file."""

import base64
import io
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any

import jinja2
from PIL import Image

import resources
from engine import __version__
from engine.analysis.findings import Finding
from engine.analysis.rough.choice import Choice, title_of
from engine.analysis.scope import scope_of
from engine.figures.export import FigureOptions, drawing_of
from engine.model.errors import PilewiseError
from engine.model.files import replacing
from engine.model.history import spelled
from engine.model.piles import Piles
from engine.model.progress import Progress, no_progress
from engine.model.study import Study
from engine.model.tables import cell_text
from engine.model.text import listed
from engine.report.contents import contents
from engine.report.parts import Figure, Job, Listing, Method, Text
from engine.report.sections import SECTIONS, chosen_sections

WIDTH_CM, DPI = 16, 150  # the resolution is for photos and heatmaps
PIXELS_PER_CM = 96 / 2.54
PHOTO_PIXELS = 40
LONGEST_CELL = 2_000
LETTERS_ACROSS = 110
_NAMES = {"lam": "λ", "standardized": "standardised", "beside": "next two axes", "hulls": "outline"}
_ZERO_IS_AUTOMATIC = ("clusters", "smallest_class")


def report_html(
    study: Study,
    *,
    sections: Collection[str] | None = None,
    photos: bool = False,
    for_print: bool = False,
    piles: Piles | None = None,
    progress: Progress = no_progress,
) -> str:
    """With these `sections`, by their titles, or else with those that the study has chosen.

    `piles` may be the study's own, to reuse the results that they remember.
    """
    piles = piles or Piles.of(study)
    wanted = chosen_sections(study, scope_of(piles).piles) if sections is None else sections
    wanted = [wanted] if isinstance(wanted, str) else wanted
    if unknown := [title for title in wanted if title not in SECTIONS]:
        raise PilewiseError(
            f"There is no section {listed(unknown)}. Choose from {listed([*SECTIONS], 99)}."
        )
    job = Job(study, piles, [t for t in SECTIONS if t in wanted], tables_only=False, photos=photos)
    filled: dict[str, list[dict[str, Any]]] = {}
    methods: dict[Method, str] = {}  # each with the section that first has it
    figures, tables = count(1), count(1)
    for title, part in contents(job, progress):
        blocks = filled.setdefault(title, [])
        match part:
            case Text():
                blocks.append(asdict(part))
            case Finding():
                blocks.append(asdict(part) | {"question": part.question, "strength": part.strength})
            case Method():
                methods.setdefault(part, title)
            case Listing() if part.caption and len(part.table):
                blocks.append(_table(part, next(tables), study if photos else None))
            case Figure():
                try:
                    blocks.append(_figure(part, photos) | {"number": next(figures)})
                except PilewiseError as error:
                    blocks.append(asdict(Text(str(error), "note")))
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.FOLDER / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        title=study.title or "Card-sorting study",
        note=study.note,
        version=__version__,
        sections=filled,
        methods=_paragraphs(methods, job.sections),
        sources=sorted({source for method in methods for source in method.sources}),
        settings=list(_settings(job)),
        photos=photos,
        for_print=for_print,
    )


def write_html(
    study: Study,
    path: Path | str,
    *,
    sections: Collection[str] | None = None,
    photos: bool = False,
    piles: Piles | None = None,
    progress: Progress = no_progress,
) -> None:
    """`report_html`, into a file that is replaced only once it is whole."""
    with replacing(Path(path)) as draft:
        html = report_html(study, sections=sections, photos=photos, piles=piles, progress=progress)
        draft.write_text(html, encoding="utf-8")


def _paragraphs(methods: dict[Method, str], titles: Sequence[str]) -> list[tuple[str, str]]:
    """One for each section that has methods. The study comes first."""
    ordered = sorted(titles, key=lambda title: title == "Findings")
    texts = ((t, " ".join(m.text for m, own in methods.items() if own == t)) for t in ordered)
    return [(title, text) for title, text in texts if text]


def _figure(figure: Figure, photos: bool) -> dict[str, Any]:
    drawn = drawing_of(figure.picture(), FigureOptions("svg", WIDTH_CM, dpi=DPI, photos=photos))
    size = (round(PIXELS_PER_CM * side) for side in (WIDTH_CM, drawn.height_cm))
    caption = " ".join([figure.caption, *drawn.notes])
    return {"caption": caption, "image": _image("svg+xml", drawn.content, *size)}


def _image(kind: str, content: bytes, width: int, height: int) -> dict[str, Any]:
    source = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    return {"source": source, "width": width, "height": height}


def _table(listing: Listing, number: int, pictured: Study | None) -> dict[str, Any]:
    whole, caption = listing.table, listing.caption
    if len(whole) > listing.rows:
        caption += f" The first {listing.rows} of {len(whole):,} rows."
    columns: list[dict[str, Any]] = []
    for place, (name, column) in enumerate(whole.head(listing.rows).items()):
        values, side = column.tolist(), "right" if column.dtype.kind in "iuf" else "left"
        if pictured and place < listing.card_columns:
            photos = [_photo(pictured.card_called[card].photo) or "" for card in values]
            columns.append({"name": "", "side": side, "cells": photos})
        columns.append({"name": name, "side": side, "cells": list(map(_text, values))})
    columns = [column for column in columns if any(column["cells"])]
    letters = sum(3 + max(map(len, [c["name"], *c["cells"]])) for c in columns)
    return {
        "number": number,
        "caption": caption,
        "columns": columns,
        "rows": list(zip(*(column["cells"] for column in columns), strict=True)),
        "across": max(1, min(4, LETTERS_ACROSS // letters)),  # on paper, a narrow table is folded
    }


def _text(value: object) -> str:
    text = cell_text(value)
    return text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…"


def _photo(photo: bytes | None) -> dict[str, Any] | None:
    if not photo:
        return None
    image = Image.open(io.BytesIO(photo)).convert("RGB")
    image.thumbnail((4 * PHOTO_PIXELS,) * 2)
    image.save(png := io.BytesIO(), "png")
    width, height = (round(side * PHOTO_PIXELS / max(image.size)) for side in image.size)
    return _image("png", png.getvalue(), width, height)


def _settings(job: Job) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    for key, options in job.settings.items():
        values = [pair for pair in vars(options).items() if pair[0] != "photos" or key == "report"]
        shown = ((name, None if name in _ZERO_IS_AUTOMATIC and not v else v) for name, v in values)
        texts = ((name, spelled(_setting(value, job.study), job.study)) for name, value in shown)
        if used := [(_NAMES.get(n, n.replace("_", " ")), text) for n, text in texts if text]:
            yield key, used


def _setting(value: object, study: Study) -> str:
    if isinstance(value, Choice):
        return title_of(study, value)
    match value:
        case bool():
            return "yes" if value else "no"
        case None:
            return "automatic"
        case tuple():
            return ", ".join(map(str, value))
    return str(value)
