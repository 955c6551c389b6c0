"""An item as separate facts, each of which two laptops can change independently."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from engine.model.keys import digest
from engine.model.study import Card, KeptSplit, Participant, Sitting, Sort, Study
from engine.model.text import plain

Item = Card | Participant | Sitting | KeptSplit | Study
SomeItem = TypeVar("SomeItem", Card, Participant, Sitting, KeptSplit, Study)
Facts = dict[str, Any]
STUDY_ITEM = "study"  # stands in for the key of the study's own facts
ATTRIBUTE, LABEL, ENTRIES = "attribute:", "label:", "entries"
# The study file holds these names.
PLAIN_FACTS = {
    Card: ("id", "left_out", "photo", "words"),
    Participant: ("id", "left_out"),
    Sitting: ("condition", "left_out"),
    KeptSplit: ("name", "classes"),
    Study: ("title", "note", "procedure", "naming"),
}


def facts(item: Item) -> Facts:
    found = {name: getattr(item, name) for name in PLAIN_FACTS[type(item)]}
    if isinstance(item, Study):
        return found | {LABEL + digest(plain(pair[0])): pair for pair in item.merged_labels}
    if isinstance(item, Sitting):
        found[ENTRIES] = (item.sort, item.second)
    if not isinstance(item, KeptSplit):
        found |= {ATTRIBUTE + name: value for name, value in item.attributes.items()}
    return found


def is_blank(value: Any) -> bool:
    return not value or value == (Sort(), None)


def with_facts(item: SomeItem, given: Mapping[str, Any]) -> SomeItem:
    if given == facts(item):
        return item
    fields = {name: given[name] for name in PLAIN_FACTS[type(item)]}
    if isinstance(item, Study):
        fields["merged_labels"] = tuple(_starting(LABEL, given).values())
    elif not isinstance(item, KeptSplit):
        fields["attributes"] = _starting(ATTRIBUTE, given)
    if isinstance(item, Sitting):
        fields["sort"], fields["second"] = given[ENTRIES]
    return replace(item, **fields)


def _starting(prefix: str, given: Mapping[str, Any]) -> Facts:
    present = ((name, value) for name, value in given.items() if value is not None)
    return {name.removeprefix(prefix): value for name, value in present if name.startswith(prefix)}
