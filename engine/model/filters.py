"""Filters: which of the cards and sorts in use the analyses look at, for the moment."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from engine.model.errors import PilewiseError
from engine.model.study import Only, Study
from engine.model.text import counted, listed, plain

Filtered = Literal["sorts", "cards"]


def filter_choices(study: Study, roster: Filtered) -> dict[str, Counter[str]]:
    """By attribute, how many of those in use have each value. Nobody left out is counted."""
    if roster == "cards":
        details = [card.attributes for card in study.cards if not card.left_out]
    else:
        details = [row.details for row in study.rows if row.sort.finished and not row.left_out]
    names = dict.fromkeys(name for each in details for name in each)
    return {name: Counter(each.get(name, "") for each in details) for name in names}


def with_values(study: Study, roster: Filtered, attribute: str, values: set[str]) -> Study:
    """With no values, the attribute no longer filters. The decks may change, so none is chosen."""
    others = [o for o in _without_deck(study) if (o.roster, o.attribute) != (roster, attribute)]
    chosen = [Only(roster, attribute, frozenset(values))] if values else []
    return replace(study, only=(*others, *chosen))


def with_deck(study: Study, number: int) -> Study:
    """One of several separate decks, from 1 for the largest."""
    count = len(study.decks)
    if not 1 <= number <= max(1, count):
        raise PilewiseError(
            f"There is no deck {number}: the sorts are of {counted(count, 'deck')}."
        )
    chosen = [Only("decks", "deck", frozenset([str(number)]))] if count > 1 else []
    return replace(study, only=(*_without_deck(study), *chosen))


def with_chosen(study: Study, names: Iterable[str], title: str) -> Study:
    """Those sorts alone, whatever their attributes. Filters on the cards stay."""
    chosen = Only("chosen", title, frozenset(study.row[name].key for name in names))
    return replace(study, only=(*(only for only in study.only if only.roster == "cards"), chosen))


def values_of(study: Study, roster: Filtered, attribute: str) -> set[str]:
    matching = (o for o in study.only if (o.roster, o.attribute) == (roster, attribute))
    return {value for only in matching for value in only.values}


def narrowed(study: Study, attribute: str, value: str) -> Study:
    """By names as someone typed them. Several values of one attribute are alternatives."""
    rosters: tuple[Filtered, ...] = ("sorts", "cards")
    choices = {roster: filter_choices(study, roster) for roster in rosters}
    for roster, offered in choices.items():
        for name in meant(attribute, list(offered)):
            if not (values := meant(value, list(offered[name]))):
                known = listed([f"“{each}”" for each in offered[name]], 12)
                raise PilewiseError(f"No {roster[:-1]} in use has {name} “{value}”, only {known}.")
            return with_values(study, roster, name, {*values_of(study, roster, name), *values})
    names = [name for offered in choices.values() for name in offered]
    has = f"The study has {listed(names, 20)}." if names else "The study has none."
    raise PilewiseError(f"There is no attribute “{attribute}” to filter by. {has}")


def named_by(study: Study, attribute: str) -> Study:
    """With the cards called by an attribute, whose name is as someone typed it."""
    names = list(filter_choices(study, "cards"))
    if not (found := meant(attribute, names)):
        has = listed(names, 20) or "none"
        raise PilewiseError(f"The cards have no attribute “{attribute}”. They have {has}.")
    return replace(study, naming=found[0])


def without_stale_filters(study: Study) -> Study:
    """A filter goes with its attribute, or its deck."""

    def holds(only: Only) -> bool:
        if only.roster == "chosen":
            return not only.values.isdisjoint(study.row_by_key)
        if only.roster == "decks":
            return len(study.decks) > 1 and study.chosen_deck is not None
        return only.attribute in filter_choices(study, only.roster)

    kept = tuple(filter(holds, study.only))
    return study if kept == study.only else replace(study, only=kept)


def _without_deck(study: Study) -> list[Only]:
    return [only for only in study.only if only.roster != "decks"]


def meant(text: str, names: list[str]) -> list[str]:
    """The exact name, or else those that differ from it only in capitals and spacing."""
    return [text] if text in names else [name for name in names if plain(name) == plain(text)]
