"""Sorts typed as notes, with each person's name above their piles, as a sheet of piles."""

import re
from dataclasses import replace
from itertools import pairwise

from engine.formats.arrangement import is_a_whole_sort, piles_in
from engine.formats.cells import pile_number
from engine.formats.guessing.frame import ENOUGH
from engine.formats.headings import named_singly
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import Sheet

_SIGN_OF_NOTES = re.compile(
    r":|\w= |\s(?:[-–—=]+>?|→)\s|^\s*(?:[-•*·]|\d+[.)] )|^[\t ]{2}", re.MULTILINE
)
_HEADING_MARKS = re.compile(r"^#+ |^[-=_~*]{3,}[\t ]*$|^[-=]{2,} | [-=]{2,}$|\*\*", re.MULTILINE)
_BULLET = re.compile(r"(?:[-–•*·◦▪o]|\d{1,3}[.)])\s+(.+)")
_LABELLED = re.compile(r"([^\t;]+?(?:\([^()]*\))?)(?::|(?:\s[-–—=]|=)(?=\s))\s*([^\t]+)")
_ARROW = re.compile(r"\s(?:-+>|=>|→)\s")
_LABEL_LAST = re.compile(rf"([^\t]+?){_ARROW.pattern}([^,;\t]+)")
_NAMED_AFTER = re.compile(r"(.+?)\s+\(([^()]+)\)")
_DASH = re.compile(r"\s[-–—=]\s")
_DASHED = re.compile(rf"(.+?){_DASH.pattern}(.+)")
_ABOUT_THE_SESSION = re.compile(r"date|datum|time|experimenter|session|room", re.IGNORECASE)
_NAME = re.compile(r"name|nom(e|bre)?|naam", re.IGNORECASE)
_REASON = re.compile(r"reason|why|because|label|description", re.IGNORECASE)
_COUNT = re.compile(r" \(\d+( cards?| items?)?\)$")
_FULL_WIDTH = str.maketrans({"：": ": ", "，": ", ", "、": ", ", "；": "; "})
_ITEMS = re.compile(r"\s*[,;]\s*")
_HEADER = ["participant", "pile", "cards"]
_MOST_LINES = 200_000
Line = tuple[str, str]  # a label with its cards, or else a text and ""


def read_outline(text: str) -> Sheet | None:
    """None unless every line but a title or a last remark is a name or a pile."""
    start = text[:2000].translate(_FULL_WIDTH)
    if not _SIGN_OF_NOTES.search(start) or text.count("\n") > _MOST_LINES:
        return None
    texts = _plain_lines(text.translate(_FULL_WIDTH) if "：" in text else text)
    lines = _under_labels(texts) or _with_reasons(list(map(_parts, _beside_labels(texts))))
    if sum(": " in line for line in texts) < HALF * len(texts):
        lines = _with_labels_first(lines)
    if rows := _one_line_each(lines):
        return replace(Sheet.of([_HEADER, *rows]), fields=None)
    deck = {card for _, cards in lines for card in _ITEMS.split(cards)}
    lines = [
        ("", label) if not cards and deck.issuperset(_ITEMS.split(label)) else (label, cards)
        for label, cards in lines
    ]
    lines = _without_remarks(lines, deck)
    piles = [place for place, (_, cards) in enumerate(lines) if cards]
    if len(piles) <= HALF * len(lines) or not piles[0]:
        return None
    if any(
        label.rpartition(" ")[2] in deck - {""}
        for label, _ in lines[piles[-1] + 1 :]
        if ": " in label
    ):
        return None  # a pile in another form, and no remark
    rows, names = [_HEADER], list[str]()
    for place in range(piles[0] - 1, piles[-1] + 1):
        label, cards = lines[place]
        name = details[1] if (details := _NAMED_AFTER.fullmatch(label)) else label
        if cards and _ABOUT_THE_SESSION.fullmatch(label) and rows[-1][0] != names[-1]:
            continue
        if cards:
            is_numbered = details and pile_number(name) >= 0  # “Pile 1 (trees)”
            rows.append([names[-1], details[2] if details and is_numbered else label, cards])
        elif lines[place + 1][1] and not re.search("[,;\t]", name):
            names.append(name if "," in label else label)  # less “(F, 62)”
        else:
            return None
    if len(set(names)) < max(2, len(names)):
        return None
    return replace(Sheet.of(_with_labels_from_the_end(rows)), fields=None)


def _without_remarks(lines: list[Line], deck: set[str]) -> list[Line]:
    """A sentence without a card in it is one, unless a new sort starts below it."""
    kept, placed = list[Line](), set[str]()
    for (text, cards), (_, below) in pairwise([*lines, ("", "")]):
        is_long = not cards and len(text.partition("(")[0].split()) >= ENOUGH
        is_a_name = below and (not kept or not placed.isdisjoint(_ITEMS.split(below)))
        if is_a_name or not (is_long and deck.isdisjoint(re.split(r"\s*[,;:]\s*", text))):
            kept.append((text, cards))
            placed = placed if cards else set()
            placed.update(_ITEMS.split(cards))
    return kept


def _plain_lines(text: str) -> list[str]:
    """Without headings' marks and full stops. What is indented twice gets a bullet."""
    lines = [line for line in _HEADING_MARKS.sub("", text).splitlines() if line.strip()]
    depths = [len(line) - len(line.lstrip()) for line in lines]
    # Or a name and a label stand one above the other, neither indented.
    levels = (2, 3) if list(pairwise(depths)).count((0, 0)) > 2 else (3,)
    deepest = max(depths) if len(set(depths)) in levels else None
    texts = [
        f"- {line}" if depth == deepest and not _BULLET.fullmatch(line) else line
        for line, depth in zip(map(str.strip, lines), depths, strict=True)
    ]
    if any(line.startswith("o\t") for line in texts):  # Word's second level
        texts = [line.removeprefix("•\t") for line in texts]
    sides = [own for line in texts if len(own := _ARROW.split(line)) == 2]
    if sum(("," in right) - ("," in left) for left, right in sides) > 0:  # “trees -> oak, ash”
        texts = [_ARROW.sub(": ", line, 1) for line in texts]
    has_full_stops = sum(line.endswith(".") for line in texts) > HALF * len(texts)
    return [line.removesuffix(".") for line in texts] if has_full_stops else texts


def _beside_labels(texts: list[str]) -> list[str]:
    """Where each label ends its line with a colon, and its list is the one line below."""
    heads = [place for place, text in enumerate(texts) if text.endswith(":")]
    if [below - above for above, below in pairwise(heads)].count(2) <= HALF * len(heads):
        return texts
    return re.sub(r":\n(?!.*:$)", ": ", "\n".join(texts), flags=re.MULTILINE).splitlines()


def _with_reasons(lines: list[Line]) -> list[Line]:
    """“Reason: all green”, below “Pile 1: oak, ash”, is that pile's label."""
    result = lines[:1]
    for label, text in lines[1:]:
        above, cards = result[-1]
        if text and cards and _REASON.fullmatch(label) and pile_number(above) >= 0:
            result[-1] = text, cards
        else:
            result.append((label, text))
    return result


def _with_labels_first(lines: list[Line]) -> list[Line]:
    """In “oak, ash = trees”, the list comes first."""
    piles = [line for line in lines if all(line)]
    before = sum(bool(re.search(r"[,;]|\d\w* \w*\d", left)) for left, _ in piles)
    after = sum(bool(re.search(r"[,;/|]|\d\w* \w*\d", right)) for _, right in piles)
    is_turned = before > max(after, FEW * len(piles))
    return [(line[1], line[0]) if is_turned and all(line) else line for line in lines]


def _one_line_each(lines: list[Line]) -> list[list[str]]:
    """As in “Ada: oak, ash / moss”, perhaps below a title."""
    sorts = [(name, piles_in(cards)) for name, cards in lines if cards]
    is_nested = sum(is_a_whole_sort(cards) for _, cards in lines) > MOST * len(sorts)
    if not is_nested or len(dict(sorts)) < max(2, len(lines) - 1, len(sorts)):
        return []
    return [[name, "", pile.strip()] for name, piles in sorts for pile in piles]


def _parts(line: str) -> Line:
    bullet = _BULLET.fullmatch(line)
    if arrow := _LABEL_LAST.fullmatch(bullet[1] if bullet else line):
        return arrow[2], arrow[1]
    if not (found := _LABELLED.fullmatch(line := bullet[1] if bullet else line)):
        return ("", line) if bullet else (line.rstrip(":"), "")
    is_a_name = named_singly(found[1]) == "participant" or _NAME.fullmatch(found[1])
    return (found[2], "") if is_a_name else (found[1], found[2])


def _under_labels(texts: list[str]) -> list[Line]:
    """Where a name stands above labels, and each card has a bullet below its label."""
    lines: list[Line] = []
    for text in texts:
        if (bullet := _BULLET.fullmatch(text)) and lines:
            label, cards = lines.pop()
            lines.append((label, f"{cards}\n{bullet[1]}".strip()))
        else:
            name, cards = _parts(_COUNT.sub("", text))
            lines.append((text if cards else name, ""))
    alone = sum(not cards for _, cards in lines[1:])
    has_lists = sum("," in cards or ": " in cards for _, cards in lines) > HALF * len(lines)
    return lines if 0 < alone < HALF * len(lines) and not has_lists else []


def _with_labels_from_the_end(rows: list[list[str]]) -> list[list[str]]:
    """As in “Group 1: oak, ash (trees)”. A card may end in brackets too, but not in every pile."""
    are_dashed = all(len(_DASH.findall(cards)) == 1 for _, _, cards in rows[1:])
    ends = [(_DASHED if are_dashed else _NAMED_AFTER).fullmatch(cards) for _, _, cards in rows[1:]]
    is_inside = not are_dashed and any(re.search(r"\)\s*[,;]", row[2]) for row in rows)
    are_numbered = all(not label or pile_number(label) >= 0 for _, label, _ in rows[1:])
    if is_inside or not are_numbered or sum(map(bool, ends)) <= HALF * len(ends):
        return rows
    pairs = zip(rows[1:], ends, strict=True)
    return [rows[0], *([row[0], end[2], end[1]] if end else row for row, end in pairs)]
