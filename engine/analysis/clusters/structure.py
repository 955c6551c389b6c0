"""Named piles of cards, such as a researcher proposes, and how far the participants back them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from natsort import natsorted

from engine.analysis.centred import indicators_of
from engine.analysis.chance import against_chance
from engine.analysis.clusters.climbing import mean_adjusted_rand
from engine.analysis.clusters.pile_labels import names_of_groups, or_numbered
from engine.analysis.verdict import Verdict
from engine.model.errors import NotEnoughData
from engine.model.piles import Array, Piles, remembered
from engine.model.proposal import PROPOSED
from engine.model.study import Merges, Study
from engine.model.tables import Table, make_table
from engine.model.text import counted, listed, plain, quoted

NO_HOME = "no agreed home"
NO_STRUCTURE = "No structure is proposed yet."
BACKING = (
    "A person backs a card's place if, leaving the card aside, most of their pile lies in this "
    "pile, or most of this pile in theirs."
)
LEAST_BACKING = 1 / 3  # under this, as for about a quarter of the cards in real open sorts
CLEAR_LEAD, NARROW_LEAD = 0.2, 0.1
MOST_TOLD, SHORT_NAME = 4, 24


@dataclass(frozen=True, eq=False)
class Structure:
    cards: tuple[str, ...]
    names: tuple[str, ...]  # of the piles
    pile: Array  # per card; -1 for one that is in none
    backing: Array  # cards by piles: the share of the sorts that would have the card there
    agreement: float  # the mean adjusted Rand with the sorts; NaN without two placed cards
    chance: Verdict

    @property
    def own_backing(self) -> Array:
        """NaN for a card in no pile."""
        own = np.take_along_axis(self.backing, self.pile[:, None], axis=1)[:, 0]
        return np.where(self.pile >= 0, own, np.nan)

    @property
    def runner_up(self) -> Array:
        """Each card's best other pile, or -1 if nobody backs any.

        A lone card would be the runner-up of all its old neighbours, so it must lead to count.
        """
        lone = np.bincount(self.pile + 1, minlength=len(self.names) + 1)[1:] == 1
        passed = lone & (self.backing < self.own_backing[:, None] + CLEAR_LEAD)
        passed |= self.pile[:, None] == np.arange(len(self.names))
        others = np.where(passed, 0, self.backing)
        return np.where(others.any(axis=1), others.argmax(axis=1), -1)

    @property
    def homeless(self) -> Array:
        """Cards that few would have in any of the piles, or that most would not leave alone."""
        alone = np.append(np.bincount(self.pile + 1)[1:] == 1, False)[self.pile]
        unbacked = self.backing.max(axis=1) < LEAST_BACKING
        return (unbacked | (alone & (self.own_backing <= 0.5))) & self.chance.is_clear

    @property
    def misplaced(self) -> Array:
        """Cards that many more would have in another pile."""
        lead = self.backing.max(axis=1) - self.own_backing
        return (lead >= CLEAR_LEAD) & ~self.homeless & self.chance.is_clear

    @property
    def torn(self) -> Array:
        """Cards that about as many, or more, would have in the runner-up."""
        second = self.runner_up
        lead = self.own_backing - self.backing[np.arange(len(second)), second]
        return (second >= 0) & (lead.round(6) < NARROW_LEAD) & ~self.homeless & self.chance.is_clear

    @property
    def poorly_backed(self) -> Array:
        """Per pile: most of its several cards have no agreed home, or a better one."""
        placed, count = self.pile >= 0, len(self.names)
        sizes = np.bincount(self.pile[placed], minlength=count)
        doubted = np.bincount(self.pile[placed], (self.homeless | self.misplaced)[placed], count)
        return (2 * doubted > sizes) & (sizes > 1)

    @property
    def caution(self) -> str:
        """For a picture, in which every pile looks as good as any other."""
        names = [quoted(self.names[pile]) for pile in np.flatnonzero(self.poorly_backed)]
        return f"Few people's piles fit {listed(names)}." if names else ""

    def places(self, piles: Piles) -> dict[str, str]:
        """By each card's ID, its pile's name."""
        names = [*self.names, ""]
        return dict(zip(piles.ids, (names[pile] for pile in self.pile), strict=True))

    def named(self, flags: Array) -> str:
        return some_cards([self.cards[row] for row in np.flatnonzero(flags)])

    def members(self, pile: int) -> list[int]:
        """Their rows, the best backed first."""
        rows = np.flatnonzero(self.pile == pile)
        return rows[np.argsort(-self.own_backing[rows], kind="stable")].tolist()

    def sentence(self, best: float | None = None) -> str:
        """`best` is the agreement of the consensus."""
        if np.isnan(self.agreement):
            return "Put some cards into piles to see how far the participants agree."
        text = (
            f"These {counted(len(self.names), 'pile')} agree with the participants at "
            f"{self.agreement:z.3f} (mean adjusted Rand"
        )
        text += ")." if best is None else f"; the consensus reaches {best:z.3f})."
        if not self.chance.is_clear:
            return f"{text} {self.chance.text}"
        for flags, words in (
            (self.homeless, f"With {NO_HOME}"),
            (self.misplaced, "Much better backed in another pile"),
            (self.pile < 0, "In no pile"),
        ):
            if flags.any():
                text += f" {words}: {self.named(flags)}."
        return text

    def table(self) -> Table:
        names, second = np.array([*self.names, ""], object), self.runner_up
        there = self.backing[np.arange(len(second)), second]
        table = make_table(
            {
                "pile": names[self.pile],
                "card": self.cards,
                "% backing": 100 * self.own_backing,
                "runner-up": names[second],
                "% backing there": np.where(second >= 0, 100 * there, np.nan),
                NO_HOME: self.homeless,
                "torn": self.torn,
            }
        )
        return table.iloc[[row for k in (*range(len(self.names)), -1) for row in self.members(k)]]

    def outline(self) -> str:
        """Markdown, which also reads as plain text."""
        lines, marks = [], np.select([self.homeless, self.torn], [f" ({NO_HOME})", " (torn)"], "")
        for pile, name in [*enumerate(self.names), (-1, "In no pile")]:
            if rows := self.members(pile):
                lines.append(f"- {name}")
                lines += [f"    - {self.cards[row]}{marks[row]}" for row in rows]
        return "\n".join(lines) + "\n"


def some_cards(cards: Sequence[str], most: int = MOST_TOLD) -> str:
    """Long names would drown the sentence, so one stands for them."""
    if max(map(len, cards[:most])) <= SHORT_NAME:
        return listed(cards, most)
    return listed([*map(quoted, cards)], 1)


def proposed_structure(study: Study, piles: Piles) -> Structure:
    texts = [study.card[name].attributes.get(PROPOSED, "").strip() for name in piles.ids]
    if not (names := natsorted(set(texts) - {""}, key=lambda name: (plain(name), name))):
        raise NotEnoughData(NO_STRUCTURE)
    place = {name: number for number, name in enumerate(names)}
    return appraise(piles, tuple(place.get(text, -1) for text in texts), tuple(names))


def suggested_structure(piles: Piles, groups: Array, merges: Merges, noun: str) -> Structure:
    """With names from the participants' labels."""
    names = or_numbered(names_of_groups(piles, groups, merges), noun)
    return appraise(piles, tuple(groups.tolist()), tuple(names))


@remembered
def appraise(piles: Piles, groups: Sequence[int], names: tuple[str, ...]) -> Structure:
    piles.require()
    pile, x = np.array(groups), indicators_of(piles)
    inside = (pile[:, None] == np.arange(len(names))).astype(np.float32)
    common, there = x.by_pile @ inside, (x.seen.T @ inside)[x.owners]
    mates = x.sizes[:, None] - 1  # of a card, in the person's pile
    for_outsiders = 2 * common > np.minimum(mates, there)
    for_members = 2 * (common - 1) > np.minimum(mates, there - 1)
    for_members |= (mates == 0) & (there == 1)  # alone in both
    votes = np.where(inside, *(x.members @ own.astype("f") for own in (for_members, for_outsiders)))
    backing = votes / np.maximum(1, piles.recorded.sum(axis=1))[:, None]
    agreement = mean_adjusted_rand(piles, pile)
    return Structure(piles.cards, names, pile, backing, agreement, against_chance(piles))
