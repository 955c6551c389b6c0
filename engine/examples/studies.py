"""The studies that open from Welcome."""

import csv
from dataclasses import replace

import numpy as np

import resources
from engine.examples.faces import describe, draw_face
from engine.examples.simulation import sort_by_features
from engine.examples.worded import CONDITIONS, library_sorts
from engine.model.edits import change_sort
from engine.model.piles import Piles
from engine.model.progress import Progress, no_progress
from engine.model.study import Card, Study


def beer(progress: Progress = no_progress) -> Study:
    text = (resources.FOLDER / "examples" / "beer.csv").read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    codes = [[int(cell) for cell in row[1:]] for row in rows]
    study = Piles.from_codes(codes, [row[0] for row in rows], header[1:]).to_study("Beer")
    credit = "Abdi, Valentin, Chollet and Chrea (2007), Food Quality and Preference 18, 627-640"
    return replace(study, note=f"Data from {credit}.")


def simulated_faces(progress: Progress = no_progress) -> Study:
    """The paper's size. Artists mostly look at the eyes, and the others at the mouth."""
    simulation, random = sort_by_features(356, 25, unrecorded=22), np.random.default_rng(2)
    study = simulation.piles.to_study("Simulated faces")
    cards = []
    for card, traits in zip(study.cards, simulation.traits, strict=True):
        cards.append(Card(card.id, describe(traits), photo=draw_face(traits)))
        progress(len(cards) / len(study.cards))
    is_an_artist = (simulation.strategy == 0) != (np.arange(25) % 12 == 5)
    details = zip(
        np.where(is_an_artist, "artist", "none"), random.integers(19, 70, 25), strict=True
    )
    people = tuple(
        replace(person, attributes={"training": str(training), "age": str(age)})
        for person, (training, age) in zip(study.participants, details, strict=True)
    )
    note = (
        "Simulated data: a program drew the faces and made the sorts. All sort on hair and face; "
        "16 also on the eyes, and 9 on the expression."
    )
    return replace(study, cards=tuple(cards), participants=people, note=note)


def simulated_library(progress: Progress = no_progress) -> Study:
    study = library_sorts()
    for person, name in enumerate(study.participant):
        study = change_sort(study, name, condition=CONDITIONS[person % 2])
    note = "Simulated data: a program made the sorts. Four titles mislead until they are described."
    return replace(study, note=note)
