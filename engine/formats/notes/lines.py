"""The ways in which the lines of typed notes may make piles, each with a line for a pile."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from math import inf

from engine.formats.cells import SENTENCE
from engine.formats.headings import named_singly
from engine.formats.lists import cards_in, has_ranges, recombine, spelled_out
from engine.formats.shares import FEW, HALF, MOST

_FULL_WIDTH = str.maketrans({"：": ": ", "，": ", ", "、": ", ", "；": "; ", "（": " (", "）": ")"})
_SENT_AT = r"^\[?\d+[/.]\d+[/.]\d+,? \d+:[\d:]+( ?[AP]M)?(\]| -) "  # before a message in a chat
_ORNAMENTS = re.compile(r"^[-=_~*\s]{3,}$|^[-=]{2,} | [-=]{2,}$|\*\*|[【】]|" + _SENT_AT)
_SEX_AND_AGE = re.compile(r" \([MFW], \d\d\)(?=$|:)")  # after a name; it would pass for two cards
_NUMBER = r"(?:\d{1,3}|[a-zA-Z]|[IVX]{2,4})[.)]|#\d{1,3}(?= +[^\W\d])"
_START = re.compile(rf"(\s*)(?:({_NUMBER})\s+|([-–•*·◦▪](?:\s|(?=\w[^*]*$))|o\t|#+\s|・))?\s*")
_HEADING = re.compile(r":$|^\[[^,]*]$")
_NAME_END = re.compile(r":\s*|\s[-–—=]\s|\t| +(?=[\[{]|\([^()]*\) *\()")
_BETWEEN_PILES = ([r"\s/+\s|//", r"\|"], [";", r"(?<=[)\]}])[,;]?"], [","])
_NAME = re.compile(r"id|name|nom(e|bre)?|naam", re.IGNORECASE)
_MARK = re.compile(r":\s|=|>|→|\s[-–—]\s")
_SHORTEST_WRAP = 50  # letters


@dataclass(eq=False)
class Line:
    row: int
    shape: str  # its indent, its kind of bullet, and a colon for a heading
    number: str  # the 2 of “2)”
    text: str
    is_set_off: bool  # by an empty line above it
    label: list[str] = field(default_factory=list)  # what stands beside its cards
    cards: list[str] = field(default_factory=list)
    is_usual: bool = False  # in the form of the others, with nothing but cards in its list
    is_a_pile: bool = False  # surely, as its cards are of the deck


def lines_of(text: str) -> list[Line]:
    lines: list[Line] = []
    text = text.translate(_FULL_WIDTH) if "：" in text or "、" in text else text
    text = re.sub(r"(?m)^【([^】\n]+)】 *(?=\w)", r"\1: ", text)  # a label, before its cards
    is_set_off = True
    for row, typed in enumerate(text.lstrip("\ufeff").splitlines()):
        is_set_off |= not typed.strip()
        plain = _ORNAMENTS.sub("", re.sub(" {20,}", " " * 20, typed)).rstrip().rstrip(".。")
        plain = _SEX_AND_AGE.sub("", plain)
        if (start := _START.match(plain)) and (words := plain[start.end() :]):
            is_a_heading = _HEADING.search(words) or _ORNAMENTS.search(typed.rstrip()[-4:])
            bullet = _kind_of(start[2]) if start[2] else start[3] or ""
            shape = start[1] + bullet + (":" if is_a_heading else "")
            lines.append(Line(row, shape, (start[2] or "").strip("#.)"), words, is_set_off))
            is_set_off = False
    return lines


def is_a_name(text: str) -> bool:
    """By its first word, as in “Judge 3” or “Name: Ada”."""
    word = text.replace(":", " ").partition(" ")[0]
    return named_singly(word) == "participant" or bool(_NAME.fullmatch(word))


def _kind_of(number: str) -> str:
    return "a" if number.islower() else "A" if number.isupper() else "0"


def _copied(lines: list[Line]) -> list[Line]:
    return list(map(replace, lines))


def _unwrapped(lines: list[Line], width: float, even_bare: bool = False) -> list[Line]:
    """A list runs on in the next line if it fills the width, or a separator is at the break."""
    joined = _copied(lines[:1])
    for above, line in pairwise(lines):
        is_full = len(above.text) + len(line.text.split()[0]) > MOST * width
        is_full &= len(re.split("[,;+/]", line.text)[0].split()) < SENTENCE
        is_bare = not (line.is_set_off or line.shape.strip() or _MARK.search(line.text))
        is_full &= bool(re.search("[,;+/]", joined[-1].text))
        is_full &= even_bare or bool(joined[-1].shape.strip() or _MARK.search(joined[-1].text))
        is_full |= line.text.startswith("/ ")
        if is_bare and (is_full or above.text.endswith((",", ";", " +", " /"))):
            joined[-1].text += f" {line.text}"
        else:
            joined.append(replace(line))
    return joined


def _card_to_a_line(lines: list[Line]) -> list[Line]:
    """A run of the commonest kind of line is a pile. Its first line may be its label."""
    captions = sum(": " in line.text for line in lines)
    if captions > HALF * len(lines) or recombine([cards_in(line.text, "[,;]") for line in lines]):
        return lines
    usual = Counter(line.shape for line in lines).most_common(1)[0][0]
    has_facts = captions < FEW * len(lines) and not usual  # such as “Date: 3 May”
    runs: list[list[Line]] = []
    for is_card, own in groupby(
        lines, lambda n: n.shape == usual and not (has_facts and ": " in n.text)
    ):
        for n, line in enumerate(own):
            if n == 0 or line.is_set_off or not is_card:
                runs.append([])
            runs[-1].append(line)
    ends = [{line.text.split()[-1] for line in run} for run in runs if len(run) > 1]
    if sum(len(words) == 1 for words in ends) > HALF * len(ends):
        return lines  # as in “oak 1” and “ash 1”, where each has its pile beside it
    later = {line.text for run in runs for line in run[1:]}
    heads = [run[0].text in later for run in runs if len(run) > 1]
    are_paragraphs = sum(run[0].is_set_off for run in runs if len(run) > 1) > HALF * len(heads)
    cut = int(are_paragraphs and sum(heads) < HALF**2 * len(heads))
    parts = (part for run in runs for part in (run[:cut], run[cut:]) if part)
    return [replace(part[0], text="\n".join(line.text for line in part)) for part in parts]


def _with_lists_gathered(lines: list[Line]) -> list[Line]:
    """Among lines such as “trees: oak, ash”, some piles have a line for each card."""
    lists = [own for n in lines if len(own := cards_in(n.text.rpartition(": ")[2], "[,;]")) > 1]
    deck, joined = {card for cards in lists for card in cards}, _copied(lines[:1])
    is_labelled = sum(": " in line.text for line in lines) > HALF * len(lists)
    for above, line in pairwise(lines):
        is_listed = line.text in deck and not (line.is_set_off or _MARK.search(above.text))
        if is_listed and above.text in deck and (is_labelled or line.shape.strip()):
            joined[-1].text += f", {line.text}"
        elif is_listed and is_labelled:
            joined[-1].text = f"{above.text.rstrip(':')}: {line.text}"
        else:
            joined.append(replace(line))
    return joined


def _named(line: Line) -> list[str]:
    """Its name or its number, and what follows."""
    parts = _NAME_END.split(line.text, 1)
    return [line.number, line.text] if line.number and len(parts) == 1 else parts


def _sort_to_a_line(lines: list[Line], between: re.Pattern[str]) -> list[Line]:
    """As in “Ada: oak, ash / moss”."""
    parted = []
    for line in lines:
        name, *rest = _named(line)
        parted.append(replace(line, text=name, is_set_off=True))
        piles = (pile.strip() for piles in rest for pile in between.split(piles))
        parted += [Line(line.row, "-", "", pile, False) for pile in piles if pile]
    return parted


def _with_names_above(lines: list[Line]) -> list[Line]:
    """As in “P1 pile 1: oak, ash”, where each line starts with its participant."""
    parted = []
    for name, own in groupby(lines, lambda line: line.text.split()[0]):
        piles = [replace(line, text=line.text.partition(" ")[2] or name) for line in own]
        parted += [Line(piles[0].row, "", "", name, is_set_off=True), *piles]
    return parted


def _pile_beside_each_card(lines: list[Line]) -> list[Line]:
    """As in “oak: trees”. The cards of one label are gathered in the line of the first."""
    gathered, piles = list[Line](), dict[str, Line]()
    for line in lines:
        card, *label = _NAME_END.split(line.text, 1)
        piles = piles if any(label) and not line.is_set_off else {}
        if any(label) and label[0] in piles:
            piles[label[0]].text += f"\n{card}"
        else:
            gathered.append(replace(line, text=f"{label[0]}: {card}" if any(label) else line.text))
            piles |= dict.fromkeys(label, gathered[-1])
    return gathered


def shapings(lines: list[Line]) -> Iterator[list[Line]]:
    """Of two that fit equally well, the first counts."""
    widths = max(_SHORTEST_WRAP, *(len(line.text) for line in lines)), inf
    ways = [*(_unwrapped(lines, n) for n in widths), lines]
    if sum(line.shape.endswith(":") for line in lines) > HALF**2 * len(lines):  # one for each pile
        ways.append(_unwrapped(lines, widths[0], even_bare=True))
    wholes = {len(own): own for own in ways}.values()
    yield from map(_copied, wholes)  # reading them changes them
    if len(joined := _card_to_a_line(lines)) < len(lines):
        yield joined
    if len(joined := _with_lists_gathered(lines)) < len(lines):
        yield joined
    has_lists = sum(bool(re.search("[,;+/]", line.text)) for line in lines) > FEW / 2 * len(lines)
    if not has_lists and len(joined := _pile_beside_each_card(lines)) < MOST * len(lines):
        yield joined
    if has_ranges([line.text for line in lines]):
        yield [replace(line, text=spelled_out(line.text)) for line in lines]
    starts = [word for word, _ in groupby(line.text.split()[0] for line in lines)]
    if len(starts) == len(set(starts)) < HALF * len(lines):
        yield _with_names_above(lines)
    for whole in wholes:
        if len({_named(line)[0] for line in whole}) > MOST * len(whole):
            yield from (_sort_to_a_line(whole, between) for between in _between_piles(whole))


def _between_piles(lines: list[Line]) -> list[re.Pattern[str]]:
    """Where slashes or bars do, commas and semicolons part the cards."""
    has_sums = sum("+" in line.text for line in lines) > HALF * len(lines)  # as in “A+B, C+D”
    for group in _BETWEEN_PILES if has_sums else _BETWEEN_PILES[:-1]:
        patterns = list(map(re.compile, group))
        having = [sum(bool(pattern.search(line.text)) for line in lines) for pattern in patterns]
        if found := [
            p for p, n in zip(patterns, having, strict=True) if n >= MOST * (len(lines) - 1)
        ]:
            return found
    return []
