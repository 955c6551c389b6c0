"""Sorts typed as notes."""

import textwrap

_PILES = (
    "{label}: {cards}",
    "{label} - {cards}",
    "- {label} ({cards})",
    "{cards} = {label}",
    "{cards} -> {label}",
    "{n}. {cards}",
    "-{cards}",
    "{label}:{cards}",
    "{n}) {cards} - {label}",
    "Pile {n}: {cards}.",
    "Pile {n} ({label}): {cards}",
    'Group {n}: {cards} ("{label}")',
    "{label}:\n{cards}",
    "Pile {n}: {cards}\nWhy: {label}",
    "{label}\n  * {each}",
    "\t{label}\n\t\t{indented}",
)
_NAMES = ("{}", "{}:", "## {}", "Participant: {}", "=== {} ===", "{} ({}, {})")


def _a_line_each(sorts, chance):
    name = chance.choice(["{}: ", "{}  ", "{}\t", "{}\n"])
    inner, outer = chance.choice([",", ", ", "+"]), chance.choice([" / ", " | ", "; "])
    return "".join(
        name.format(who) + outer.join(map(inner.join, sorts.piles(n).values())) + "\n"
        for n, who in enumerate(sorts.people)
    )


def notes(sorts, chance, habit):
    if habit("a line each", 0.2):
        return _a_line_each(sorts, chance)
    pile, name, mark = map(chance.choice, (_PILES, _NAMES, [", ", ", ", ",", "; ", " + ", " / "]))
    has_facts, has_remarks = habit("facts", 0.2), habit("remarks", 0.2)
    is_wrapped = pile == _PILES[0] and habit("wrapped", 0.3)
    blocks = []
    for person, who in enumerate(sorts.people):
        lines = [
            name.format(who, chance.choice("FM"), chance.randint(18, 70)),
            *([f"Years here: {50 + person}"] if has_facts else []),
        ]
        for n, (label, cards) in enumerate(sorts.piles(person).items(), 1):
            label = "no name" if label.isdecimal() else label
            lists = {"each": "\n  * ".join(cards), "indented": "\n\t\t".join(cards)}
            line = pile.format(n=n, label=label, cards=mark.join(cards), **lists)
            lines += textwrap.wrap(line, 72) if is_wrapped else [line]
        if has_remarks and chance.random() < 0.4:
            lines.append(f"This one took {person + 7} whole minutes over it")
        blocks.append("\n".join(lines))
    title = "Sorting study, spring\n\n" if habit("title", 0.3) else ""
    return title + chance.choice(["\n\n", "\n\n", "\n"]).join(blocks) + "\n"
