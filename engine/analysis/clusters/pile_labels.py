"""What participants called their piles, with the spellings of one label counted together."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from engine.analysis.centred import Indicators
from engine.model.piles import Array, Piles, remembered
from engine.model.study import Merges
from engine.model.text import plain, terms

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


@remembered
def pile_labels(piles: Piles, merges: Merges = ()) -> list[Label]:
    """Most used first."""
    renamed = {plain(spelling): name for spelling, name in merges}
    chosen_names = {plain(name): name for name in renamed.values()}
    uses: dict[str, list[tuple[str, int, int]]] = defaultdict(list)
    first = 0
    for person, texts in enumerate(piles.labels):
        for number, text in enumerate(map(meaningful, texts), first):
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


def labels_of_groups(
    piles: Piles, groups: Array, merges: Merges = ()
) -> list[list[tuple[str, int]]]:
    """For each group of cards, commonest first: a label, and how many participants gave it.

    A pile's label goes to a group if most of either lies within the other, among the cards that
    the participant recorded. Among equally common labels, the better fit comes first.
    """
    found: list[list[tuple[int, float, str]]] = [[] for _ in range(groups.max() + 1)]
    if labels := pile_labels(piles, merges):
        x = Indicators(piles, np.float32)
        inside = (groups[:, None] == np.arange(len(found))).astype(np.float32)
        common, recorded = x.by_pile @ inside, (x.seen.T @ inside)[x.owners]
        matches = 2 * common > np.minimum(x.sizes[:, None], recorded)
        jaccard = matches * common / (x.sizes[:, None] + recorded - common)
        for label in labels:
            scores = jaccard[label.piles].sum(axis=0)
            for group in np.flatnonzero(scores):
                people = len(set(x.owners[label.piles[matches[label.piles, group]]]))
                found[group].append((-people, -round(float(scores[group]), 4), label.text))
    return [[(text, -people) for people, _, text in sorted(ranked)] for ranked in found]


def labels_text(labels: list[tuple[str, int]], most: int = 5) -> str:
    return ", ".join(f"{text} ({people})" for text, people in labels[:most])
