"""What participants called their piles, with the spellings of one label counted together."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.analysis.centred import indicators_of
from engine.analysis.indicators import pile_owners
from engine.model.piles import Array, Piles, remembered
from engine.model.study import Merges
from engine.model.text import apart, plain, terms

LEAST_FIT = 0.25  # a far broader label would misname a group
_NUMBERING = re.compile(r"(g|group|pile|category|cluster)?\s*#?\d{1,3}", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Label:
    text: str
    spellings: tuple[str, ...]  # commonest first
    piles: Array  # as numbered by `pile_numbers`
    participants: int


def meaningful(text: str) -> str:
    """Blank for a label that merely counts the pile, such as 3, G3 or Group 3."""
    return "" if _NUMBERING.fullmatch(text) else text


def has_labels(piles: Piles) -> bool:
    return any(meaningful(text) for texts in piles.labels for text in texts if text)


def has_numbered_labels(piles: Piles) -> bool:
    return any(not meaningful(text) for texts in piles.labels for text in texts if text)


@remembered
def pile_labels(piles: Piles, merges: Merges = (), numbered: bool = False) -> list[Label]:
    """Most used first. With `numbered`, labels that merely count the pile are labels too."""
    renamed = {plain(spelling): name for spelling, name in merges}
    chosen_names = {plain(name): name for name in renamed.values()}
    uses: dict[str, list[tuple[str, int, int]]] = defaultdict(list)
    first = 0
    for person, texts in enumerate(piles.labels):
        for number, text in enumerate(texts if numbered else map(meaningful, texts), first):
            for term in terms(text):
                uses[plain(renamed.get(plain(term), term))].append((term, number, person))
        first += len(texts)
    labels = []
    for key, used in uses.items():
        written, numbers, people = zip(*used, strict=True)
        spellings = tuple(term for term, _ in Counter(written).most_common())
        name = chosen_names.get(key, spellings[0])
        labels.append(Label(name, spellings, np.array(sorted(set(numbers))), len(set(people))))
    return sorted(labels, key=lambda label: (-label.participants, plain(label.text)))


def merged(merges: Merges, labels: Collection[Label], name: str) -> Merges:
    """With all the spellings of these labels counted as `name`."""
    spellings = {text for label in labels for text in (label.text, *label.spellings)}
    keys = set(map(plain, [name, *spellings]))
    # Spellings merged earlier follow their label, even those of participants now left out.
    spellings |= {spelling for spelling, target in merges if plain(target) in keys}
    moved = set(map(plain, [name, *spellings]))
    kept = [pair for pair in merges if plain(pair[0]) not in moved]
    return (*kept, *((spelling, name) for spelling in sorted(spellings)))


def separated(merges: Merges, labels: Collection[Label]) -> Merges:
    keys = {plain(label.text) for label in labels}
    return tuple(pair for pair in merges if plain(pair[1]) not in keys)


def label_members(labels: Sequence[Label], pile_count: int) -> sparse.csr_array:
    """Labels by piles."""
    starts = np.cumsum([0, *(len(label.piles) for label in labels)])
    piles = np.concatenate([np.zeros(0, int), *(label.piles for label in labels)])
    return sparse.csr_array(
        (np.ones(len(piles), np.float32), piles, starts), (len(labels), pile_count)
    )


def labels_of_groups(
    piles: Piles, groups: Array, merges: Merges = ()
) -> list[list[tuple[str, int]]]:
    """For each group of cards, commonest first: a label, and how many participants gave it.

    Among equally common labels, the better fit comes first.
    """
    found: list[list[tuple[int, float, str]]] = [[] for _ in range(groups.max() + 1)]
    if labels := pile_labels(piles, merges):
        fits, owners = _fits(piles, groups), pile_owners(piles)
        scores = label_members(labels, len(owners)) @ fits
        for place, group in zip(*scores.nonzero(), strict=True):
            own = labels[place].piles
            people = len(set(owners[own[fits[own, group] > 0]]))
            score = round(float(scores[place, group]), 4)
            found[group].append((-people, -score, labels[place].text))
    return [[(text, -people) for people, _, text in sorted(ranked)] for ranked in found]


def names_of_groups(piles: Piles, groups: Array, merges: Merges = ()) -> list[str]:
    """A label for each group, or "" where none fits. Each goes only where it fits best."""
    names = [""] * (groups.max() + 1)
    if labels := pile_labels(piles, merges):
        fits = _fits(piles, groups)
        lone = np.bincount(groups[groups >= 0]) == 1  # any small pile that has the card would fit
        fits *= fits >= np.where(lone, 1, LEAST_FIT)
        scores = (label_members(labels, len(fits)) @ fits).round(4)
        scores *= scores > lone  # and one person's word is too little for it
        places, own = scores.nonzero()
        taken = set()
        for best in np.argsort(-scores[places, own], kind="stable").tolist():
            if not names[own[best]] and places[best] not in taken:
                names[own[best]] = labels[places[best]].text
                taken.add(places[best])
    return names


def or_numbered(names: Sequence[str], noun: str) -> list[str]:
    """“Pile 3” for a third group that has no name."""
    return apart(name or f"{noun} {number}" for number, name in enumerate(names, 1))


def _fits(piles: Piles, groups: Array) -> Array:
    """Piles by groups: their Jaccard index, or 0 unless most of either lies within the other.

    A group counts only the cards that the pile's owner recorded.
    """
    x = indicators_of(piles)
    inside = (groups[:, None] == np.arange(groups.max() + 1)).astype(np.float32)
    common, recorded = x.by_pile @ inside, (x.seen.T @ inside)[x.owners]
    matches = 2 * common > np.minimum(x.sizes[:, None], recorded)
    return matches * common / (x.sizes[:, None] + recorded - common)


def labels_text(labels: list[tuple[str, int]], most: int = 5) -> str:
    return ", ".join(f"{text} ({people})" for text, people in labels[:most])
