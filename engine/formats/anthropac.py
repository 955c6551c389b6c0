"""ANTHROPAC's two text formats, as a sheet of piles and sheets of attributes."""

import re
from dataclasses import replace

from engine.formats.sheet import Sheet
from engine.model.errors import PilewiseError

_DL = re.compile(r"\s*dl\b[\s,]+n\w*\s*=", re.IGNORECASE)
_SECTION = re.compile(r"^[ \t]*\*[ \t]*(title|item data|resp data|pilesorts?)\b", re.I | re.M)
_PILE = re.compile(r"pile\s+(label\s+)?(\w+)\s*:(.*)", re.IGNORECASE)
_HEADER = ["participant", "pile", "card 1"]
Rows = list[list[str]]


def read_anthropac(text: str) -> dict[str, Sheet]:
    """Nothing, if the text is in neither format."""
    if text.lstrip().startswith(("*", "//")):
        text = "\n".join(text.splitlines())
    if _DL.match(text):
        tables = {"Sorts": _dl(text)}
    elif text.lstrip().startswith(("*", "//")) and _SECTION.search(text):
        tables = _visual(text)
    else:
        return {}
    return {name: replace(Sheet.of(rows), name=name, fields=None) for name, rows in tables.items()}


def _words(line: str) -> list[str]:
    return [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|([^\s,;]+)', line)]


def _dl(text: str) -> Rows:
    head, *data = re.split(r"\bdata\s*:", text, maxsplit=1, flags=re.IGNORECASE)
    if not data or not re.search(r"format\s*=?\s*pile", head, re.IGNORECASE):
        raise PilewiseError("It is a matrix in the DL format of UCINET and ANTHROPAC, not a sort.")
    labels = re.search(r"labels\s*:(.*?)(?:\bformat\b|$)", head, re.IGNORECASE | re.DOTALL)
    names = {str(n): name for n, name in enumerate(_words(labels[1]) if labels else [], 1)}
    rows, person, count = [_HEADER], "", 0
    for line in filter(None, map(str.strip, data[0].splitlines())):
        if line.startswith("#") or not person:
            count += 1
            person = (line[1:].strip() if line.startswith("#") else "") or f"P{count}"
        if not line.startswith("#") and (cards := _words(line)):
            rows.append([person, "", *(names.get(card.lstrip("0"), card) for card in cards)])
        if line.endswith(";"):
            person = ""
    return rows


def _visual(text: str) -> dict[str, Rows]:
    parts = _SECTION.split(re.sub(r"(?m)^\s*//.*", "", text))
    sections = {
        title.lower().rstrip("s"): list(filter(None, map(str.strip, body.splitlines())))
        for title, body in zip(parts[1::2], parts[2::2], strict=True)
    }
    if "pilesort" not in sections:
        raise PilewiseError("It is a file of ANTHROPAC without pile sorts.")
    items, people = (
        list(map(_words, sections.get(name, []))) for name in ("item data", "resp data")
    )
    headings = [heading.lower() for heading in items[0]] if items else []
    column = headings.index("label") if "label" in headings else 0
    names = {row[0]: row[column] for row in items[1:] if len(row) > column}
    if len(set(names.values())) < len(names):
        names = {}
    piles: dict[tuple[str, str], list[str]] = {}
    person, pile = "P1", [""]
    for line in sections["pilesort"]:
        if named := re.fullmatch(r"resp\s+(.+)", line, re.IGNORECASE):
            person = named[1].strip('"')
            continue
        if found := _PILE.fullmatch(line):
            pile, line = piles.setdefault((person, found[2]), [""]), found[3]
        if found and found[1]:
            pile[0] = line
        else:
            pile += [names.get(card, card) for card in _words(line)]
    tables = {"Sorts": [_HEADER, *([person, *pile] for (person, _), pile in piles.items())]}
    if items:
        cards = ([names.get(row[0], row[0]), *row] for row in items[1:])
        tables["Cards"] = [["card", *("" if h == "label" else h for h in items[0])], *cards]
    if people:  # a respondent's label is their name
        tables["Participants"] = [["name" if h == "label" else h for h in people[0]], *people[1:]]
    return tables
