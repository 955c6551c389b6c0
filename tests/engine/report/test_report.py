import re
from dataclasses import fields, replace
from functools import partial
from html import unescape
from urllib.parse import unquote

import numpy as np
import pytest

from engine import __version__
from engine.analysis.maps.mca import MapOptions, map_cards
from engine.analysis.rough.choice import Best, Nothing, RulesOptions
from engine.analysis.strategies.groups import StrategyOptions
from engine.examples.faces import draw_face
from engine.examples.studies import simulated_library
from engine.figures.export import Drawing
from engine.figures.map_layers import MapView
from engine.figures.reduct import ReductPicture
from engine.formats.importing import read_table
from engine.model.piles import Piles
from engine.model.progress import Cancelled
from engine.model.settings import Options, options_of, with_options
from engine.report import page
from engine.report.contents import reseeded
from engine.report.page import write_html
from engine.report.sections import SECTIONS
from engine.report.tables import result_tables
from tests.support.studies import (
    DEGENERATE,
    agreeing_piles,
    beer_study,
    beer_with_gaps,
    shared,
    two_decks,
)
from tests.support.verdicts import shuffled

report_html = partial(page.report_html, sections=SECTIONS)


@pytest.fixture(autouse=True)
def drawn(monkeypatch):
    """Drawing is slow and has its own tests, so only note what would be drawn, and how."""
    asked = []
    blank = Drawing(b"", 1, [])
    monkeypatch.setattr(page, "drawing_of", lambda *request: asked.append(request) or blank)
    return asked


def text_of(html, title):
    section = re.search(f">{title}</h2>(.*?)(<h2|</body>)", html, re.DOTALL)[1]
    return " ".join(unescape(re.sub("<[^>]*>", " ", section)).split())


def test_the_report_holds_the_results_for_the_options_kept_in_the_study(drawn):
    study = with_options(beer_study(), MapOptions(lam=0.5))
    study = with_options(with_options(study, StrategyOptions(2, 77)), MapView(ellipses=True))
    html = report_html(study)
    assert all(text_of(html, title) for title in SECTIONS)
    assert "1 18.402" in text_of(html, "Details of the maps")
    assert "You asked for 2 groups" in text_of(html, "Strategies")
    assert "Group 2" in text_of(html, "Strategies")
    methods, settings = text_of(html, "Methods"), text_of(html, "Settings")
    assert "10 participants sorted 8 cards" in methods
    assert "at λ = 0.5" in methods and "confidence ellipses" in methods
    assert f"Pilewise {__version__}" in methods
    assert "groups: 2; seed: 77" in settings and "λ: 0.5" in settings
    for source in ("Hepting", "Qannari", "Abdi", "Courcoux", "Hubert", "Pawlak"):
        assert source in methods and f"{source}, " in text_of(html, "References")
    assert sum(getattr(picture, "outlines", None) is not None for picture, _ in drawn) == 1
    assert not re.search(r'(src|href)="(?!data:|#)', html)
    assert html == report_html(study)


def test_every_seed_is_listed_and_can_be_set():
    seeded = [k for k in Options.__subclasses__() if "seed" in (f.name for f in fields(k))]
    study = reseeded(beer_study(), 5)
    assert {options_of(study, kind).seed for kind in seeded} == {5}
    assert text_of(report_html(study), "Settings").count("seed: 5") == len(seeded)


def test_missing_data_and_omissions_are_told():
    study = beer_with_gaps().to_study()
    people = (*study.participants[:-1], replace(study.participants[-1], left_out="asleep"))
    text = text_of(report_html(replace(study, participants=people)), "The study")
    assert "Left out: 1 participant (Subj10): asleep." in text
    assert "Of 72 placements, 3 (4.17%) went unrecorded" in text


def test_users_text_stays_text(beer):
    names = ["<b>", "<script>alert(1)</script>", "{{ 7*7 }}", *beer.cards[3:]]
    study = Piles.from_codes(beer.codes, names).to_study("<i>Title</i>")
    html = report_html(replace(study, note="<img src=http://example.org>"))
    assert "<script" not in html and "<i>" not in html and "<img src=http" not in html
    assert all(name in text_of(html, "Details of the maps") for name in names)


def test_photos_stay_out_unless_asked_for(drawn):
    study, photo = with_options(beer_study(), MapView(photos=True)), draw_face(np.zeros(8))
    study = replace(study, cards=tuple(replace(card, photo=photo) for card in study.cards))
    assert report_html(study).count("<img") == len(drawn)
    assert not any(options.photos for _, options in drawn)
    drawn.clear()
    assert report_html(study, photos=True).count("<img") > len(drawn)
    assert any(options.photos and picture.has_photos for picture, options in drawn)


@pytest.mark.parametrize("name", DEGENERATE)
def test_an_analysis_that_cannot_run_explains_itself(name):
    html = report_html(Piles.from_codes(DEGENERATE[name]).to_study())
    for title in SECTIONS:
        assert text_of(html, title)
        assert not re.search(r"\b(nan|inf|None)\b", text_of(html, title))
    if name == "everyone makes one pile":
        assert text_of(html, "Map") == "Nobody made more than one pile, so there is nothing to map."


def test_cancelling_leaves_an_earlier_report_alone(tmp_path):
    def progress(fraction):
        if fraction > 0.1:
            raise Cancelled

    (path := tmp_path / "report.html").write_text("earlier")
    with pytest.raises(Cancelled):
        write_html(beer_study(), path, progress=progress)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "earlier")]


def test_the_tables_come_whole_and_without_drawing(beer, drawn):
    tables = result_tables(with_options(beer_study(), MapOptions(lam=0.95)))
    assert not drawn
    assert tables["Map coordinates"].equals(map_cards(beer, MapOptions(lam=0.95)).table())
    assert tables["Pair counts"].iloc[0].tolist() == ["Affligen", 10, 1, 1, 5, 6, 0, 8, 0]
    assert tables["Vectors"]["ID"].tolist() == ["182", "361", "181", "158"]
    assert {"Edit distance", "Strategies", "Consensus cards", "Split 2 rules"} <= set(tables)
    assert max(map(len, tables)) <= 31


def test_max_and_min_are_reported_whatever_else_is_checked(drawn):
    html = report_html(with_options(beer_study(), RulesOptions(Best(), Nothing())))
    assert re.findall(r"Split \d: (\w+)", text_of(html, "Rules")) == ["Best", "Max", "Min"]
    assert sum(isinstance(picture, ReductPicture) for picture, _ in drawn) == 3
    assert "Max and Min. Their Dcoeff with each other is 0.680" in text_of(html, "Vectors")
    assert "Trust the held-out" not in html


def test_the_methods_tell_every_decision():
    codes = agreeing_piles(30, 14).codes.copy()
    codes[:, 0], codes[:3, 1] = 0, -1
    methods = text_of(report_html(Piles.from_codes(codes).to_study()), "Methods")
    for phrase in (
        "Atypical sorts (1 of 14)",
        "set aside from the groups",
        "had to reach 0.78",
        "centred over the cards that it recorded",
        "in each of its completions",
        "index with the sorts was highest",
        "found in the same sorts on which they were checked",
    ):
        assert phrase in methods


def test_cards_that_nobody_saw_are_named_and_not_counted_as_unrecorded(beer, drawn):
    piles = Piles.from_codes(np.vstack([beer.codes, np.full(10, -1)]), [*beer.cards, "Unseen"])
    html = report_html(piles.to_study())
    assert "sorted 8 cards" in text_of(html, "Methods")
    assert "Every placement was recorded" in text_of(html, "Methods")
    assert html.count("Unseen") == html.count("nobody recorded them: Unseen") == 2
    assert not drawn[0][0].has_unrecorded


def test_of_separate_decks_the_report_and_the_tables_take_the_largest():
    study = two_decks().to_study()
    html, tables = report_html(study), result_tables(study)
    assert "2 separate decks" in text_of(html, "The study")
    assert "6 participants sorted 12 cards" in text_of(html, "Methods")
    assert len(tables["Consensus cards"]) == 12
    assert "2 separate decks" in " ".join(tables["In words"].sentence)


def test_a_report_on_shuffled_sorts_finds_nothing():
    html = report_html(shuffled(agreeing_piles(16, 14)).to_study())
    for title in ("The study", "Strategies", "Map", "DISTATIS", "Dendrogram", "Consensus sort"):
        assert "no more than random" in text_of(html, title)
    assert "any cards would do" in text_of(html, "A smaller deck")
    assert not re.search(r"\d distinct groups|Possibly two|\d stable|>stable<", html)


def test_the_verdicts_on_the_colours_of_wine_agree():
    html = report_html(read_table(shared("data/wine-colour-sorting.csv")).study)
    assert "only a little more than random" in html
    assert "2 distinct groups" not in html


def test_the_usual_report_is_short_and_its_methods_are_those_of_its_sections(drawn):
    html = page.report_html(simulated_library())
    titles = re.findall(r"<h2.*?>(.*?)</h2>", html)
    assert titles[:3] == ["Findings", "Contents", "The study"]
    assert {"Categories", "Groups"} <= set(titles) and not {"Rules", "Vectors"} & set(titles)
    assert "rough sets" not in html and "Pawlak" not in html
    assert max(map(len, re.findall(r"<p><b>.*?</p>", html))) < 1200
    assert all(options.format == "svg" for _, options in drawn)
    assert all(f'id="{unquote(link)}"' in html for link in re.findall(r'href="#(.*?)"', html))
