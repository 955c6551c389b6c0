import io
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.text import Text
from PIL import Image
from PySide6.QtGui import QImage

from engine.analysis.clusters.categories import categories
from engine.analysis.clusters.tree import dendrogram
from engine.analysis.maps.mca import lambda_curves, map_cards
from engine.analysis.maps.suggest_lambda import suggest_lambda
from engine.analysis.pairs import PairOptions
from engine.examples.faces import draw_face
from engine.examples.simulation import simulate
from engine.figures.card_map import curve_charts, map_scatter, suggestion_chart
from engine.figures.card_tree import tree_picture
from engine.figures.categories import category_heatmap
from engine.figures.colours import BLUES
from engine.figures.export import FigureOptions, drawing_of, render
from engine.figures.fonts import families_for
from engine.figures.map_layers import MapView, map_layers, plain_layers
from engine.figures.pair_heatmap import pair_heatmap
from engine.figures.pictures import Heatmap, Scale
from engine.figures.pile_sheet import sort_sheet
from engine.figures.ticks import ticks
from engine.model.edits import with_attribute
from engine.model.errors import TooLarge
from engine.model.piles import Piles
from engine.model.proposal import PROPOSED, with_places
from engine.model.settings import with_options
from tests.support.studies import agreeing_piles, with_sentences

AWKWARD = ["$5 or $6", "<b>&", "Ελληνικά", "_under", "a very long name " * 6 + "1", "bell\a\nline"]


def deck(cards, names=AWKWARD):
    codes = simulate(cards, 12, unrecorded=3).piles.codes
    labels = [[f"Kind {k}" for k in range(38)]] * 12
    return Piles.from_codes(codes, [*names, *map(str, range(len(names), cards))], labels=labels)


def card_map(piles):
    study = with_options(piles.to_study(), MapView(colour="attribute:a", overlay="participant:P1"))
    study = replace(study, cards=tuple(replace(c, attributes={"a": c.id}) for c in study.cards))
    return map_scatter(map_cards(piles), layers=map_layers(study, piles))


NAMING = {
    "map": card_map,
    "tree": lambda piles: tree_picture(dendrogram(piles), 5),
    "heatmap": lambda piles: pair_heatmap(piles, PairOptions()),
    "categories": lambda piles: category_heatmap(piles, categories(piles, numbered=True)),
    "piles": lambda piles: sort_sheet(study := piles.to_study(), study.rows[0].sort),
}
CHARTS = {
    "curves": lambda piles: curve_charts(lambda_curves(piles), 0.5),
    "suggestion": lambda piles: suggestion_chart(suggest_lambda(piles)),
}
KINDS = NAMING | CHARTS


@pytest.fixture
def written(monkeypatch):
    """Each text of the last drawing, with its box."""
    boxes, draw, clear = [], Text.draw, RendererAgg.clear

    def record(text, renderer):
        if text.get_visible() and text.get_text():
            boxes.append((text.get_text(), text.get_window_extent(renderer).padded(-1)))
        draw(text, renderer)

    monkeypatch.setattr(Text, "draw", record)
    monkeypatch.setattr(RendererAgg, "clear", lambda self: boxes.clear() or clear(self))
    return boxes


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("kind", "cards", "size"),
    [(kind, 8, (8, 7)) for kind in KINDS] + [(kind, 356, (16, 13)) for kind in NAMING],
)
def test_no_text_is_covered_or_clipped(written, kind, cards, size):
    image = Image.open(
        io.BytesIO(render(KINDS[kind](deck(cards)), FigureOptions("png", *size, 127)))
    )
    assert image.width == pytest.approx(50 * size[0], abs=1) and image.height >= 50 * size[1] - 1
    assert len(written) > 8
    assert [t for t, b in written if min(b.min) < 0 or (b.max > image.size).any()] == []
    level = [(text, box) for text, box in written if not text.startswith("Kind")]  # not at a slant
    low, high = np.array([box.get_points() for _, box in level]).transpose(1, 0, 2)
    covered = np.triu(((low[:, None] < high) & (high[:, None] > low)).all(axis=2), 1)
    assert [(level[i][0], level[j][0]) for i, j in np.argwhere(covered)] == []


@pytest.mark.parametrize("kind", NAMING)
def test_svg_holds_names_as_plain_text(kind):
    root = ElementTree.fromstring(render(NAMING[kind](deck(8)), FigureOptions("svg")))
    assert all(name in "|".join(root.itertext()) for name in (*AWKWARD[:4], "bell line"))


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_pdf_holds_real_text_and_is_the_same_each_time():
    pdf, again = (render(NAMING["tree"](deck(8)), FigureOptions("pdf")) for _ in range(2))
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode()
    assert all(name in text for name in AWKWARD[:4])
    assert pdf == again


@pytest.mark.filterwarnings("error")  # matplotlib warns of each missing glyph
def test_other_scripts_find_a_font():
    if families_for("啤酒")[1]:
        pytest.skip("no Chinese font is installed")
    assert render(NAMING["tree"](deck(8, ["啤酒", "مرحبا"])), FigureOptions(dpi=72))


def test_photos_stay_out_unless_asked_for(beer):
    picture = replace(map_scatter(map_cards(beer)), photos=(draw_face(np.zeros(8)),) * 8)
    assert b"<image" not in render(picture, FigureOptions("svg"))
    assert render(picture, FigureOptions("svg", photos=True)).count(b"<image") == 8


def test_too_many_pixels_are_refused(beer):
    with pytest.raises(TooLarge):
        render(map_scatter(map_cards(beer)), FigureOptions("png", 120, 120, 1200))


def words_of(svg):
    return " ".join(" ".join(ElementTree.fromstring(svg).itertext()).split())


@pytest.mark.parametrize("kind", NAMING)
@pytest.mark.parametrize(("cards", "height"), [(45, 13), (45, 0), (130, 0)])
def test_every_sentence_is_there_whole(kind, cards, height):
    study = with_sentences(deck(cards, []).to_study())
    piles = Piles.of(study)
    drawers = NAMING | {"map": lambda p: map_scatter(map_cards(p), layers=plain_layers(study, p))}
    picture = drawers[kind](piles)
    words = words_of(render(picture, FigureOptions("svg", height_cm=height)))
    assert [name for name in piles.cards if name not in words] == []


def test_a_map_says_so_if_labels_have_no_room():
    picture = map_scatter(map_cards(deck(356, [])))
    assert "no room for" in words_of(render(picture, FigureOptions("svg", 8)))
    assert "no room" not in words_of(
        render(map_scatter(map_cards(deck(20, []))), FigureOptions("svg"))
    )


@pytest.mark.parametrize("kind", ["png", "pdf", "svg"])
def test_a_heatmap_is_the_right_way_up(kind, qapp):
    values = np.array([[1, 0], [0, 0], [0, 0]])
    scale = Scale("", stops=(BLUES[1], "#ff0000"), categories=("no", "yes"))
    picture = Heatmap.of("abc", values, np.arange(3), scale, columns="xy")
    drawn = render(picture, FigureOptions(kind, 6, dpi=72))
    if kind == "pdf":
        if not shutil.which("pdftoppm"):
            pytest.skip("needs Poppler")
        drawn = subprocess.run(["pdftoppm", "-png"], input=drawn, capture_output=True).stdout
    image = QImage.fromData(drawn).convertToFormat(QImage.Format.Format_RGBA8888)
    pixels = np.array(image.constBits()).reshape(image.height(), -1, 4)[..., :3].astype(int)
    red, blue = (
        np.argwhere(abs(pixels - c).sum(axis=2) < 9) for c in ((255, 0, 0), (196, 220, 239))
    )
    assert (np.median(red, axis=0) < np.median(blue, axis=0)).all()


def test_title_and_font_size(beer):
    svg = render(
        map_scatter(map_cards(beer)), FigureOptions("svg", font_size=12), "<Beers>"
    ).decode()
    assert "<Beers>" in words_of(svg) and "font-size: 12px" in svg and "font-size: 8px" not in svg


def test_letters_that_no_font_has_are_named():
    drawn = drawing_of(NAMING["tree"](deck(8, ["a\U00016f00"])), FigureOptions(dpi=72))
    assert drawn.notes == ["No font on this computer has \U00016f00, so boxes stand for them."]


@pytest.mark.skipif(not shutil.which("gs"), reason="needs Ghostscript")
def test_ghostscript_draws_chinese_names():
    if families_for("啤酒")[1]:
        pytest.skip("no Chinese font is installed")

    def ink(name):
        pdf = render(NAMING["tree"](deck(3, [name, "a", "b"])), FigureOptions("pdf"))
        command = ["gs", "-q", "-sDEVICE=pnggray", "-r200", "-o", "-", "-"]
        page = subprocess.run(command, input=pdf, capture_output=True).stdout
        return (np.asarray(Image.open(io.BytesIO(page)))[:, :80] < 128).sum()

    assert ink("啤酒啤酒") > 400


def cluster_map(**options):
    study = with_sentences(agreeing_piles(24, 12).to_study())
    study = with_attribute(
        study, "cards", "worth", {c.id: f"{n * n}" for n, c in enumerate(study.cards)}
    )
    name = "Outcomes of translational science, and policy"
    study = with_places(study, dict.fromkeys(["1", "2", "6"], name))
    study = with_options(study, view := MapView(hulls=PROPOSED, colour="attribute:worth"))
    piles = Piles.of(study)
    picture = map_scatter(map_cards(piles), view, map_layers(study, piles))
    svg = ElementTree.fromstring(render(picture, FigureOptions("svg", **options)))
    return " ".join(each.text for each in svg.iter("{http://www.w3.org/2000/svg}text"))


def test_a_clusters_name_is_whole_and_has_its_mean_rating():
    assert "Outcomes of translational science, and policy (8.67)" in cluster_map()


def test_the_key_is_left_out_only_on_request_and_the_figure_says_so():
    assert cluster_map().count("Number and type") == 24
    assert "Number and type" not in (bare := cluster_map(name_key=False))
    assert "listed separately" in bare


@pytest.mark.parametrize(
    ("arguments", "texts"),
    [
        ((-0.26, 0.31, 6), "−0.2 −0.1 0 0.1 0.2 0.3"),
        ((0.42, 0.99, 1), "0.6 0.8"),
        ((0.5, 3.5, 8, True), "1 2 3"),
        ((0, 30_000, 3), "0 10k 20k 30k"),
        ((0.0001, 0.0004, 3), "0.0001 0.0002 0.0003 0.0004"),
        ((1, 1, 5), ""),
    ],
)
def test_ticks_are_round_and_in_their_own_units(arguments, texts):
    assert [text for _, text in ticks(*arguments)] == texts.split()
