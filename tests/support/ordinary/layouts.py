"""Sorts as rows in each layout, with the habits that people have in it.

A layout gives rows, or a dictionary of them for a file or sheet each. `habit(name)` says whether
this file has that habit.
"""

from itertools import pairwise

from tests.support.tables import transposed


def grid(sorts, chance, habit):
    head, labels = sorts.headings, [list(sort) for sort in sorts.labels]
    numeric = sorts.style in ("in order", "numbers")
    if numeric and habit("padded numbers"):
        form = chance.choice(["0{}", "{}.0"])
        labels = [[form.format(x) if x and chance.random() < 0.3 else x for x in s] for s in labels]
    elif habit("mark for gaps"):
        gap = chance.choice(["NA", "-", "99", "?", "-1"] if numeric else ["Unsorted"])
        labels = [[label or gap for label in sort] for sort in labels]
    by_card = chance.random() < 0.55
    corner = chance.choice([head["card" if by_card else "participant"]] * 3 + ["", "ID"])
    corner = "card" if by_card and habit("clean corner") else corner
    rows = [[corner, *sorts.cards], *([p, *s] for p, s in zip(sorts.people, labels, strict=True))]
    if habit("no IDs", 0.05):
        rows = [row[1:] for row in rows]
        return transposed(rows) if by_card else rows
    if habit("age"):
        _add_column(rows, chance, head["age"], lambda: chance.randint(18, 70))
    if sorts.style != "letters" and habit("sex", 0.05):
        _add_column(rows, chance, head["sex"], lambda: chance.choice("FM"))
    if numeric and habit("count of piles", 0.05):
        rows[0].append(head["total"])
        for person, row in enumerate(rows[1:]):
            row.append(len(sorts.piles(person)))
    if not by_card:
        return [rows[0][1:], *rows[1:]] if habit("header as R writes it", 0.05) else rows
    rows = transposed(rows)
    if numeric and habit("card detail"):
        _add_column(rows, chance, "Colour", lambda: chance.choice(["red", "green", "grey"]))
    if habit("header again", 0.05):
        rows.insert(len(rows) // 2, rows[0])
    return rows


def _add_column(rows, chance, heading, value):
    place = chance.choice([1, len(rows[0])])
    for number, row in enumerate(rows):
        row.insert(place, value() if number else heading)


def positions(sorts, chance, habit):
    digits = chance.choice([1, None])
    rows = [[sorts.headings["card"]], *([card] for card in sorts.cards)]
    for number, (person, sort) in enumerate(zip(sorts.people, sorts.labels, strict=True), 1):
        rows[0] += [f"X{number}", f"Y{number}", person]
        for row, label in zip(rows[1:], sort, strict=True):
            row += [*(round(chance.uniform(0, 600), digits) for _ in "xy"), label]
    return rows


def placements(sorts, chance, habit):
    head, rows = sorts.headings, []
    by_pile = habit("pile by pile", 0.4)
    for person, name in enumerate(sorts.people):
        pairs = [(card, label) for label, cards in sorts.piles(person).items() for card in cards]
        pairs = pairs if by_pile else sorted(pairs, key=lambda pair: sorts.cards.index(pair[0]))
        age, trials = chance.randint(18, 70), chance.sample(range(1, len(pairs) + 1), len(pairs))
        for trial, (card, label) in zip(trials, pairs, strict=True):
            row = {"participant": name, "card": card, "pile": label, "age": age, "trial": trial}
            rows.append(row | {"rt": round(chance.uniform(0.3, 9), 3)})
    columns = ["participant", *chance.sample(["card", "pile"], 2)]
    if by_pile and habit("pile named once", 0.3):
        for above, row in reversed(list(pairwise(rows))):
            if (above["participant"], above["pile"]) == (row["participant"], row["pile"]):
                row["pile"] = ""
    elif habit("rows shuffled"):
        chance.shuffle(rows)
    if habit("no header", 0.15):
        return [[row[name] for name in columns] for row in rows]
    columns += ["age"] if habit("age") else []
    columns += ["trial", "rt"] if habit("trial log", 0.2) else []
    if habit("columns shuffled", 0.2):
        chance.shuffle(columns)
    header = [head.get(name, name) for name in columns]
    return [header, *([row[name] for name in columns] for row in rows)]


def rounds(sorts, chance, habit):
    """Two neighbours' sorts become one person's."""
    keys = [(sorts.people[n // 2], ("before", "after")[n % 2]) for n in range(len(sorts.people))]
    head, pairs = sorts.headings, zip(keys, sorts.labels, strict=True)
    if habit("wide", 0.3):
        return [[head["participant"], head["round"], *sorts.cards], *([*k, *s] for k, s in pairs)]
    rows = [[*key, *cell] for key, sort in pairs for cell in zip(sorts.cards, sort, strict=True)]
    return [[head[name] for name in ("participant", "round", "card", "pile")], *rows]


def _pile_rows(sorts, person, labelled, mark=None):
    return [
        [*([label] if labelled else []), *([mark.join(cards)] if mark else cards)]
        for label, cards in sorts.piles(person).items()
    ]


def _mark(sorts, chance):
    spaced = any(" " in card for card in sorts.cards)
    return chance.choice([", ", "; ", ","] + ([] if spaced else [" "]))


def pile_rows(sorts, chance, habit):
    labelled, head = habit("labels", 0.7), sorts.headings
    mark = _mark(sorts, chance) if habit("in one cell", 0.3) else None
    once = habit("participant named once")
    rows = [
        ["" if once and number else name, *row]
        for person, name in enumerate(sorts.people)
        for number, row in enumerate(_pile_rows(sorts, person, labelled, mark))
    ]
    if not habit("header", 0.5):
        return rows
    header = [head["participant"], *([head["pile"]] if labelled else [])]
    count = max(map(len, rows)) - len(header)
    return [header + [f"{head['card']} {n + 1}" for n in range(count)], *rows]


def blocks(sorts, chance, habit):
    labelled, titled, rows = habit("labels", 0.5), habit("titles", 0.6), []
    for person in range(len(sorts.people)):
        title = [[f"{sorts.headings['participant']} {person + 1}"]] if titled else []
        rows += [*title, *_pile_rows(sorts, person, labelled), []]
    return rows


def piles_across(sorts, chance, habit):
    mark, head = _mark(sorts, chance), sorts.headings
    rows = [
        [name, *map(mark.join, sorts.piles(person).values())]
        for person, name in enumerate(sorts.people)
    ]
    width = max(map(len, rows))
    return [[head["participant"], *(f"{head['pile']} {n}" for n in range(1, width))], *rows]


def ones(sorts, chance, habit):
    yes, no = chance.choice([("1", "0"), ("1", "0"), ("1", ""), ("x", "")])
    piles = [
        (name, label, [yes if card in cards else no for card in sorts.cards])
        for person, name in enumerate(sorts.people)
        for label, cards in sorts.piles(person).items()
    ]
    head = sorts.headings
    if habit("a column for each pile", 0.5):
        columns = ([f"{name}_{label}", *marks] for name, label, marks in piles)
        return transposed([[head["card"], *sorts.cards], *columns])
    header = [head["participant"], head["pile"], *sorts.cards]
    return [header, *([name, label, *marks] for name, label, marks in piles)]


def survey(sorts, chance, habit):
    m = len(sorts.people)
    columns = [
        ("StartDate", "Start Date", ["2030-01-05 10:00:00"] * m),
        ("Finished", "Finished", ["True"] * m),
        ("Duration (in seconds)", "Duration (in seconds)", chance.sample(range(90, 900), m)),
        ("ResponseId", "Response ID", [f"R_{chance.getrandbits(40):x}" for _ in range(m)]),
        ("Q1", "What are you called?", [f"Invented {name}" for name in sorts.people]),
    ]
    piles = [list(sorts.piles(person).values()) + [[]] * 12 for person in range(m)]
    if habit("pick, group and rank", 0.5):
        boxes = range(max(len(sorts.piles(person)) for person in range(m)))
        for box in boxes:
            cells = [",".join(own[box]) for own in piles]
            columns.append((f"Q2_{box}_GROUP", f"Drag them. - Groups - Box {box + 1}", cells))
        for box in boxes if habit("ranks", 0.7) else ():
            for n, card in enumerate(sorts.cards, 1):
                cells = [own[box].index(card) + 1 if card in own[box] else "" for own in piles]
                text = f"Drag them. - Ranks - Box {box + 1} - {card}"
                columns.append((f"Q2_{box}_{n}_RANK", text, cells))
    else:
        for n, card in enumerate(sorts.cards):
            cells = [sort[n] for sort in sorts.labels]
            columns.append((f"Q2_{n + 1}", f"Sort these into groups. - {card}", cells))
    for n, card in enumerate(sorts.cards if habit("ratings too", 0.4) else ()):
        cells = [chance.choice(["Agree", "Neutral", "Disagree"]) for _ in range(m)]
        columns.append((f"Q3_{n + 1}", f"I like it. - {card}", cells))
    third = habit("third header row", 0.6)
    return transposed(
        [name, text, *([f'{{"ImportId":"{name}"}}'] if third else []), *cells]
        for name, text, cells in columns
    )


def one_each(sorts, chance, habit):
    kind, head, tables = chance.choice(["columns", "rows", "list"]), sorts.headings, {}
    habit(kind, 1)
    for person, name in enumerate(sorts.people):
        rows = _pile_rows(sorts, person, labelled=True)
        if kind == "columns":
            width = max(map(len, rows))
            rows = transposed(row + [""] * (width - len(row)) for row in rows)
        elif kind == "list":
            cells = zip(sorts.cards, sorts.labels[person], strict=True)
            rows = [[head["card"], head["pile"]], *map(list, cells)]
        tables[name] = rows
    return tables


def counts(sorts, chance, habit):
    names = sorted({label for sort in sorts.labels for label in sort} - {""})
    cards = zip(sorts.cards, zip(*sorts.labels, strict=True), strict=True)
    return [["", *names], *([card, *map(labels.count, names)] for card, labels in cards)]


def similarities(sorts, chance, habit):
    cards = list(zip(*sorts.labels, strict=True))
    together = [
        [sum(x == y != "" for x, y in zip(a, b, strict=True)) for b in cards] for a in cards
    ]
    return [["", *sorts.cards], *([c, *row] for c, row in zip(sorts.cards, together, strict=True))]


def questionnaire(sorts, chance, habit):
    scale = chance.choice([range(1, 6), range(1, 8), ["Agree", "Neutral", "Disagree"]])
    header = [sorts.headings["participant"], *(f"Q{n + 1}" for n in range(len(sorts.cards)))]
    return [header, *([name, *chance.choices(scale, k=len(header) - 1)] for name in sorts.people)]


NO_SORTS = (counts, similarities, questionnaire)
LAYOUTS = (
    *[grid] * 10, *[placements] * 6, *[pile_rows] * 3, *[blocks, ones, survey, one_each] * 2,
    positions, rounds, piles_across, *NO_SORTS,
)  # fmt: skip
