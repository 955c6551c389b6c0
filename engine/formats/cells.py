"""The text of one cell: how it is tidied and compared, and how it is written to survive both."""

import re
import unicodedata
from functools import lru_cache

SENTENCE = 5  # words
COMMENT_MARKS = ("# ", "```")  # at the start of a line above or below a table
_INVISIBLE = "\0\x1a\u200b\u200e\u200f\ufeff"
_WHOLE = re.compile(r"(-?\d+)(?:[.,]0+|(?:[.,]0+)?e\+?0+)", re.IGNORECASE)
_FRACTION = re.compile(r"-?\d*[.,]\d+(e[-+]?\d+)?%?|-?\d+%", re.IGNORECASE)
_REMARKED = re.compile(r"(?<=\d)([*? ]+| ?\([^\W\d]{3}[^()]*\))$")
_EXPLAINED = re.compile(r" \((?!\d+\))|(?: ?[=:] ?| [-–] )(?=[^\W\d]{2})")
_NEGATIVE = re.compile(r"-\d+(\.\d+)?")
_PILE_CODE = re.compile(r"(?:[^\W\d]{1,8}[ .#-]?)?([0-9]{1,6})(?:[.,]0+)?|([A-Za-z])")
_NUMBERING = re.compile(
    r"[^\W\d]{0,10}[ .#°-]{0,2}(\d{1,3}[^\W\d]?|\b[A-Z]|^[a-z]|\b[IVX]+)( ?\(.*\)|(?<=\d) \w+)?"
)
_SEVERAL = re.compile(r"(\w+)(?: ?(?:[,;/&+|→-]|-?>) ?\w+| (?:and|or) \w+)+")
_DATE = re.compile(r"\d{4}-(\d\d)-(\d\d)(?: 00:00:00)?|(\d\d?)[/.](\d\d?)[/.]\d{4}")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MISSING_CODE = re.compile(r"9+|9+[78]|88+|77+")
_YES, _NO = {"1", "x", "true", "yes", "✓"}, {"0", "false", "no"}
_CONTROLS = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f\x85\u2028\u2029\ufffe\uffff]")
_UNSORTED = re.compile(
    r"(un|not |non )(sorted|categori[sz]ed|assigned|grouped|placed|recorded)( cards?| items?)?"
    r"|not set|left (out|over)|set aside|did not know|no (l[ao] )?conoce"
    r"|(un|nicht )(sortiert|zugeordnet|kategorisiert)|non (class|tri|assegn|group)\w+"
    r"|(sin|sem|no|não) (clas+ifica|asigna|agrupa)\w+|niet (ingedeeld|gesorteerd)|未分[类類组組]"
    r"|не (отсортирован|распредел[её]н)\w*"
)
_ERROR = re.compile(r"#(div/0!|value!|ref!|name\?|num!|null!|nv)")  # a spreadsheet's
_NO_NUMBER = {"na", "n/a", "n.a", "#n/a", "<na>", "nan", "null", "\\n", "none", "missing", "?", "."}
_NO_NUMBER |= {
    "n.d",
    "k.a",
    "keine angabe",
    "n.v.t",
    "ns/nc",
    "skipped",
    "don't know",
    "dk",
    "no sabe",
    "não sabe",
    "ne sait pas",
    "weiss nicht",
}
_SIGNS = {"-", "--", "–", "—", "-1", "-9", "-99", "-999", "(空)"}


def tidy(cell: str) -> str:
    """Without stray spaces, and with one spelling of each accent."""
    if cell.isascii():
        return cell.strip().strip(_INVISIBLE).strip()
    if is_literal(cell):
        return cell
    text = unicodedata.normalize("NFC", cell).replace("\xa0", " ")
    return text.strip().strip(_INVISIBLE).strip()


def cell_text(value: object) -> str:
    """Of a value from a workbook or a data frame, in which the number 1 may be 1.0."""
    if isinstance(value, float | bool) and float(value).is_integer():
        return str(int(value))
    return "" if value is None else tidy(str(value))


def spelling(cell: str) -> str:
    """The same for cells that differ only as typing does: in case, spacing or a full stop."""
    if cell.isdecimal() and cell.isascii():
        return cell
    text = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    whole = _WHOLE.fullmatch(text)
    return whole[1] if whole else text.rstrip(".") or text


@lru_cache(2**14)
def label_spelling(cell: str) -> str:
    """As IDs, 01 and 1 are two cards. As labels they are one pile, as are 1 (big), G1 and G 1."""
    text = spelling(cell)
    text = bare if (bare := _REMARKED.sub("", text)).isdecimal() else text
    if text.isdecimal():
        return text.lstrip("0") or "0"
    return text.replace(" ", "") if pile_number(text) >= 0 else text


def code_in(cell: str) -> str:
    """“A” for “A (trees)” or “A = trees”; any other cell as it is."""
    code = _EXPLAINED.split(cell, 1)[0]
    return code if pile_number(code) >= 0 else cell


@lru_cache(2**14)
def pile_number(cell: str) -> int:
    """3 for “3”, “G3”, “Pile 3” or “C”; -1 for a word."""
    code = _PILE_CODE.fullmatch(cell)
    if not code:
        return -1
    return int(code[1]) if code[1] else ord(code[2].upper()) - ord("A") + 1


@lru_cache(2**14)
def form_of(cell: str) -> str:
    """Alike for the cells that one person would write: “3” and “12”, or “G3” and “G12”."""
    if not cell or says_no_number(cell) or says_unsorted(cell):
        return ""
    if is_fraction(cell):
        return "fraction"
    if label_spelling(cell).isdecimal() or several_piles(cell):
        return "letter" if cell[0].isalpha() else "number"
    if pile_number(bare := code_in(cell)) >= 0:
        return "number" if bare.isdecimal() else "letter" if len(bare) == 1 else "code"
    return "answer" if cell.casefold() in _YES | _NO else "word"


def is_numbering(cell: str) -> bool:
    """Such as “3”, “Pile C” or “Group 3 (trees)”."""
    return bool(_NUMBERING.fullmatch(cell))


def is_number(cell: str) -> bool:
    return spelling(cell).isdecimal()


def is_fraction(cell: str) -> bool:
    return bool(_FRACTION.fullmatch(cell)) and not _WHOLE.fullmatch(cell)


def several_piles(cell: str) -> list[str]:
    """The piles in “2/5” or “A, C”, and in the date that a spreadsheet makes of “2/5”."""
    if date := _DATE.fullmatch(cell):
        return [str(int(part)) for part in date.groups() if part]
    if not _SEVERAL.fullmatch(cell) or says_no_number(cell):
        return []
    parts = [part for part in re.findall(r"\w+", cell) if part not in ("and", "or")]
    months = {name: str(number) for number, name in enumerate(_MONTHS.split(), 1)}
    parts = [months.get(part.lower(), part.lstrip("0") or part) for part in parts]
    codes = all(pile_number(part) >= 0 for part in parts)
    return parts if codes and len({part[-1].isdigit() for part in parts}) == 1 else []


def is_missing_code(cell: str) -> bool:
    """Such as 99, which statistics programs have for a gap."""
    return bool(_MISSING_CODE.fullmatch(label_spelling(cell)))


def is_mark(cell: str) -> bool:
    """Whether it could be a cell of a table of 0 and 1."""
    return spelling(cell) in _YES | _NO or says_no_number(cell)


def says_yes(cell: str) -> bool:
    return bool(cell) and spelling(cell) not in _NO and not says_no_number(cell)


def says_unsorted(cell: str) -> bool:
    """A sorting tool's own name for the cards that were left over."""
    return bool(_UNSORTED.fullmatch(spelling(cell).strip("()[]<>#_*- ")))


def says_no_number(cell: str) -> bool:
    """What stands for a gap among pile numbers."""
    text = spelling(cell)
    return text.strip("()[]") in _NO_NUMBER or text in _SIGNS or bool(_ERROR.fullmatch(text))


def is_formula(text: str) -> bool:
    return text.lstrip().startswith(("=", "+", "-", "@")) and not _NEGATIVE.fullmatch(text)


def is_literal(cell: str) -> bool:
    """Between apostrophes, a cell means just what it says."""
    return len(cell) > 2 and cell[0] == cell[-1] == "'"


def guard(text: str) -> str:
    """An apostrophe is a spreadsheet's mark for text that it must not run."""
    return f"'{text}" if is_formula(text) else text


def escape(text: str, reserved: bool = False) -> str:
    """The cell that reads back as `text`. `reserved` text would otherwise have a meaning."""
    marked = "'" in (text[:1], text[-1:]) and (text[0] == "'" or is_formula(text))
    reserved = reserved or text.startswith(COMMENT_MARKS) or bool(_CONTROLS.search(text))
    return f"'{text}'" if reserved or marked or tidy(text) != text else text


def unescape(cell: str) -> str:
    """Undoes `escape`, and `guard` after it."""
    if not cell.startswith("'"):
        return cell
    if is_literal(cell):
        return cell[1:-1]
    return cell[1:] if is_formula(cell[1:]) else cell


def escape_label(label: str) -> str:
    meanings = (says_unsorted, says_no_number, is_fraction, several_piles)
    reserved = not label.isdecimal() and any(has(label) for has in meanings)
    return escape(label, reserved or label in ("x", "X"))
