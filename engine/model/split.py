"""A division of the participants into two classes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.model.study import KeptSplit, Study


@dataclass(frozen=True)
class Split:
    """It names its participants, so it stays right when some of them are left out."""

    name: str
    zeros: tuple[str, ...]
    ones: tuple[str, ...]
    picked: bool = False  # by the user, and not yet taken up by the Rules page

    @classmethod
    def from_bits(cls, name: str, bits: ArrayLike, participants: Sequence[str]) -> "Split":
        ids, ones = np.array(participants, object), np.asarray(bits, bool)
        return cls(name, tuple(ids[~ones]), tuple(ids[ones]))

    @classmethod
    def of(cls, study: Study, kept: KeptSplit) -> "Split":
        zeros, ones = (tuple(filter(None, map(study.name_of, keys))) for keys in kept.classes)
        return cls(kept.name, zeros, ones)

    def kept(self, study: Study) -> KeptSplit:
        """By keys, which follow renames."""
        zeros, ones = (tuple(study.row[n].key for n in names) for names in (self.zeros, self.ones))
        return KeptSplit(self.name, (zeros, ones))

    def covers(self, participants: Sequence[str]) -> bool:
        return set(participants) <= {*self.zeros, *self.ones}

    def bits(self, participants: Sequence[str]) -> NDArray[np.bool_]:
        ones = set(self.ones)
        return np.array([person in ones for person in participants], bool)
