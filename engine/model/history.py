"""Who changed what. A line holds keys in place of IDs, so it follows renames and removals."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from engine.model.keys import CARD, KEY
from engine.model.study import Study
from engine.model.text import readable


class Change(NamedTuple):
    time: str
    who: str
    what: str

    @classmethod
    def now(cls, who: str, what: str) -> "Change":
        time = datetime.now().astimezone().isoformat(timespec="seconds")
        return cls(time, readable(who), readable(what))


def spelled(text: str, study: Study) -> str:
    """With today's IDs in place of the keys."""
    return KEY.sub(lambda key: study.name_of(key[0]) or "(removed)", text)


def of_those_present(history: Iterable[Change], study: Study) -> list[Change]:
    """Without the lines about removed people and sorts, which may quote labels or attributes."""
    return [
        change
        for change in history
        if all(key[1] == CARD or study.name_of(key) for key in KEY.findall(change.what))
    ]
