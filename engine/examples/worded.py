"""A simulated open sort of a library's web pages, with labels and two conditions."""

import numpy as np

from engine.model.piles import UNRECORDED, Piles
from engine.model.study import Study

CONDITIONS = ("titles only", "with descriptions")
PEOPLE, SLIPS = 24, 0.1
# For each theme: what people call it, the commonest first, and its pages.
THEMES = {
    ("Borrowing", "Loans", "borrowing books", "My loans"): (
        "Renew a loan",
        "Reserve a book",
        "Pay a fine",
        "Request a book from another library",
        "Return books after closing time",
    ),
    ("Visiting", "Visit us", "Plan your visit"): (
        "Opening hours",
        "Parking and buses",
        "Wheelchair access",
        "Find a branch",
        "The café",
    ),
    ("Events", "What's on", "Event"): (
        "Meet an author",
        "Join a reading group",
        "Evening lectures",
        "Exhibitions",
    ),
    ("Children", "Kids", "For children"): (
        "Story time",
        "Help with homework",
        "Picture books",
        "The summer reading challenge",
    ),
    ("Research", "Study", "Research help"): (
        "Search old newspapers",
        "Trace your family",
        "Ask a librarian",
        "Read journals from home",
    ),
}
# A title that misleads: its theme when it stands alone, and when it is described.
UNCLEAR = {"The vault": (1, 4), "Night owls": (2, 3), "Open shelf": (0, 2), "Page turners": (0, 3)}
HOMELESS = ("Volunteer with us", "Print and scan")


def library_sorts(seed: int = 3) -> Study:
    random, labels = np.random.default_rng(seed), []
    plain = {page: theme for theme, pages in enumerate(THEMES.values()) for page in pages}
    cards = sorted([*plain, *UNCLEAR, *HOMELESS])
    codes = np.empty((len(cards), PEOPLE), int)
    for person in range(PEOPLE):
        themes = plain | {page: own[person % 2] for page, own in UNCLEAR.items()}
        meant = np.array([themes.get(card, UNRECORDED) for card in cards])
        astray = (random.random(len(cards)) < SLIPS) | (meant == UNRECORDED)
        codes[:, person] = np.where(astray, random.integers(len(THEMES), size=len(cards)), meant)
        labels.append([names[random.geometric(0.6) % len(names) - 1] for names in THEMES])
    people = [f"P{number:02}" for number in range(1, PEOPLE + 1)]
    return Piles.from_codes(codes, cards, people, labels).to_study("Simulated library site")
