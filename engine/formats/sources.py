"""Files and pasted text, as sheets of cells."""

import bz2
import gzip
import io
import locale
import lzma
import re
import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from natsort import natsorted

from engine.formats.anthropac import read_anthropac
from engine.formats.arrangement import nested_column
from engine.formats.choices import ImportOptions
from engine.formats.delimited import read_delimited
from engine.formats.headings import is_rating, kind_of_sheet
from engine.formats.joining import ONE_EACH, are_batches, joined, own_sheets
from engine.formats.lists import cards_in, lists_a_deck
from engine.formats.notes.nested import is_better, read_nested
from engine.formats.notes.reading import read_notes
from engine.formats.panels import panels_joined
from engine.formats.shares import HALF
from engine.formats.sheet import Sheet
from engine.formats.statistics_files import read_r, read_spss
from engine.formats.workbook_sheets import open_workbook
from engine.model.errors import PilewiseError, TooLarge
from engine.model.progress import Progress, no_progress, stage
from engine.model.study import check_size
from engine.model.text import apart, readable

MAX_BYTES = 100 * 2**20  # of a text file, or of one sheet once it is unpacked
MAX_WORKBOOK_BYTES = 5 * MAX_BYTES
SUFFIXES = (".csv", ".tsv", ".txt", ".md", ".tab", ".dat", ".xlsx", ".xlsm", ".xlsb", ".xls",
            ".ods", ".sav", ".zsav", ".rda", ".rdata", ".RData", ".rds")  # fmt: skip
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "mac-roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "gb18030": "Chinese, simplified (GBK)",
    "big5hkscs": "Chinese, traditional (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean",
}
_LIKELY = [*ENCODINGS, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32"]
# A few Western accents fit these too, so each is likely only on a computer that writes it.
_LOOK_ALIKES = {"cp1250", "mac-roman"}
_LATIN = {"cp1252", "cp1254", *_LOOK_ALIKES}
_SLIGHT_CONFIDENCE = 0.04  # chardet's, for a few words that it does not know
_OTHER_FILES = {
    rb"%PDF": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0": "a picture",
    rb"SQLite format": "a database",
    rb"\{\\rtf": "a word processor's document",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!": "a compressed file",
    rb"<stata_dta>": "a Stata file",
    rb"MATLAB \d": "a MATLAB file",
    rb"(?i)(%.*\s+)*@relation": "a data set of Weka",
    rb"TABLE .*\s+ATTRIBUTES \d": "a decision table of RSES",
    rb"(?i)\*(vertices|network|node data)": "a network of Pajek or NetDraw",
    rb"(?i)#nexus": "a NEXUS file",
    rb"(?i)(run name|data list|get data|begin data)\b": "a script of SPSS or NewMDSX",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|svg|table)": "a web page or XML",
    rb"(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*\"": "JSON",
}
_PACKED: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_R_FILE = re.compile(rb"RD[ABX][23]\r?\n|X\n\0\0\0[\2\3]")
_ADVICE = "Pilewise imports CSV, TSV, text, xlsx, xls and ods, and the data files of R and SPSS."


@dataclass(frozen=True)
class Book:
    """A sheet is read when it is first asked for. A text file has one, with no name."""

    names: tuple[str, ...]
    load: Callable[[str, Progress], Sheet]
    encoding: str = ""
    other_encodings: tuple[str, ...] = ()  # about as likely
    separator: str = ""
    text: str = ""  # of a text file
    files: tuple[str, ...] = ()  # if it is made of several, their names
    _sheets: dict[str, Sheet] = field(default_factory=dict)

    @classmethod
    def of(cls, sheets: Mapping[str, Sheet]) -> "Book":
        return cls(tuple(sheets), lambda name, _: sheets[name])

    @property
    def noun(self) -> str:
        return "file" if self.files else "sheet"

    @property
    def choices(self) -> tuple[str, ...]:
        return (*self.names, ONE_EACH) if len(self.names) > 1 else self.names

    def sheet(self, name: str, progress: Progress) -> Sheet:
        if name not in self._sheets and name not in self.names:
            parts = {each: self.sheet(each, progress) for each in self.names}
            self._sheets[name] = _typed_down_a_column(parts) or joined(parts)
        elif name not in self._sheets:
            sheet = self.load(name, progress)
            notes = not self.text and _typed_down_a_column({"": sheet})
            self._sheets[name] = notes or panels_joined(_with_lists_spread(sheet))
        return self._sheets[name]


def _typed_down_a_column(sheets: Mapping[str, Sheet]) -> Sheet | None:
    """Notes may be kept in a workbook too."""
    if any(sheet.filled.max(initial=0) > 1 for sheet in sheets.values()):
        return None
    lines = {name: sheet.text(sheet.cells.max(axis=1, initial=0)) for name, sheet in sheets.items()}
    return read_notes({name: "\n".join(own) for name, own in lines.items()})


def _with_lists_spread(sheet: Sheet) -> Sheet:
    """In a lone column, a list that nobody else has would pass for a name or a remark."""
    if (
        sheet.filled.max(initial=0) != 1
        or sheet.remarks is not None
        or nested_column(sheet) is not None
    ):
        return sheet
    cells = sheet.cells.max(axis=1)
    between = lists_a_deck(sheet.sample(cells))
    rows = (cards_in(text, between) for text in sheet.text(cells))
    return replace(Sheet.of(rows), name=sheet.name, fields=None) if between else sheet


def tables_in(folder: Path) -> list[Path]:
    """Without hidden files, and those by which a spreadsheet locks an open one."""
    try:
        files = [file for file in folder.iterdir() if file.suffix.lower() in SUFFIXES]
        files = files or [file for file in folder.glob("*/*") if file.suffix.lower() in SUFFIXES]
    except OSError as error:
        raise PilewiseError(f"Cannot open {folder}: {error.strerror}.") from error
    files = [file for file in files if not file.name.startswith((".", "~$"))]
    if 1 < len({file.parent for file in files}) < len(files):
        raise PilewiseError(f"The subfolders of {folder} have several tables. Import each in turn.")
    others = [file for file in files if file.suffix.lower() != ".md"]
    return others if len(others) >= HALF * len(files) else files  # not a README among tables


def open_files(
    paths: Sequence[Path], options: ImportOptions, progress: Progress = no_progress
) -> Book:
    """A file for each participant, who is called as it is, or else as its folder is."""
    are_alike = len({path.stem for path in paths}) < len({path.parent for path in paths})
    called = {path: path.parent.name if are_alike else path.stem for path in paths}
    paths = natsorted(paths, key=lambda path: (called[path], path.name))
    if len(paths) == 1:
        return open_book(paths[0], options, progress)
    check_size(0, len(paths))
    size = sum(path.stat().st_size for path in paths if path.is_file())
    _check_bytes("This set of files", size, MAX_BYTES)
    names, books, sheets = apart(readable(called[path]) for path in paths), [], []
    for n, path in enumerate(paths):
        step = stage(progress, n / len(paths), (n + 1) / len(paths))
        books.append(book := open_book(path, options, step))
        sheets.append({title: book.sheet(title, step) for title in book.names})
    encoding = min(
        (book.encoding for book in books), key=lambda name: name[:3] in ("", "asc", "utf")
    )
    by_file = dict(zip(names, sheets, strict=True))
    fullest = {
        name: max(own.values(), key=lambda sheet: sheet.filled.sum(), default=Sheet.of([]))
        for name, own in by_file.items()
    }
    # One file of sorts may come with others that describe its cards and its people.
    is_a_project = sum(not (kind_of_sheet(name) or is_rating(name)) for name in names) == 1
    if not (options.blocks or options.sheet == ONE_EACH) and (is_a_project or are_batches(fullest)):
        every = {
            f"{name} ({title})" if len(own) > 1 else name: sheet
            for name, own in by_file.items()
            for title, sheet in own.items()
        }
        every = {name: replace(sheet, name=name) for name, sheet in every.items()}
        return replace(Book.of(every), encoding=encoding, files=tuple(every))
    parts = own_sheets(by_file, options.sheet or "")
    notes = _notes(dict(zip(names, (book.text for book in books), strict=True)), options)
    separator = "" if notes else books[0].separator
    whole = replace(Book.of({"": notes or joined(parts)}), separator=separator)
    if options.sheet:
        whole = Book.of({options.sheet: whole.sheet("", progress)})
    return replace(whole, encoding=encoding, files=tuple(names))


def open_book(path: Path, options: ImportOptions, progress: Progress = no_progress) -> Book:
    if path.is_dir():
        if not (files := tables_in(path)):
            raise PilewiseError(f"There are no tables in {path}. {_ADVICE}")
        return open_files(files, options, progress)
    try:
        _check_bytes(path.name, path.stat().st_size, MAX_BYTES)
        data = path.read_bytes()
    except OSError as error:
        raise PilewiseError(f"Cannot open {path}: {error.strerror}.") from error
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        _check_package(path.name, data)
        names, load = open_workbook(path.name, data)
        return Book(tuple(names), load)
    if data.startswith((b"$FL2", b"$FL3")):
        return Book.of({"": read_spss(path.name, data)})
    if _R_FILE.match(unpacked := _unpacked(path.name, data)):
        return Book.of(read_r(path.name, unpacked))
    for start, kind in _OTHER_FILES.items():
        if re.match(start, data[:200]):
            raise PilewiseError(f"{path.name} is {kind}, not a table of sorts. {_ADVICE}")
    encoding, *others = [options.encoding] if options.encoding else _encodings(data)
    if not encoding:
        raise PilewiseError(f"{path.name} is neither text nor a workbook. {_ADVICE}")
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise PilewiseError(f"There is no encoding “{encoding}”.") from error
    except UnicodeError as error:
        raise PilewiseError(f"{path.name} is not in {encoding}. Choose its encoding.") from error
    return replace(
        text_book(text, options, progress), encoding=encoding, other_encodings=tuple(others)
    )


def text_book(text: str, options: ImportOptions, progress: Progress = no_progress) -> Book:
    _check_bytes("The text", len(text), MAX_BYTES)
    if sheets := read_anthropac(text.lstrip("\ufeff")):
        return Book.of(sheets)
    notes = _notes({"": text}, options)
    sheet, separator = (notes, "") if notes else read_delimited(text, options.separator, progress)
    nested = None if options.is_a_table else read_nested(text, separator, options.pile_end)
    if nested and (not notes or is_better(nested, notes)):
        sheet, separator = nested, ""
    return replace(Book.of({"": sheet}), separator=separator, text=text)


def _notes(texts: Mapping[str, str], options: ImportOptions) -> Sheet | None:
    return None if options.is_a_table else read_notes(texts)


def _encodings(data: bytes) -> list[str]:
    """The likeliest, and for a script other than Latin, any that are a third as likely."""
    import chardet

    if data.startswith(BOM_UTF8):  # with control characters, chardet takes it for no text
        return ["utf-8-sig"]
    known = set(_LIKELY) - (_LOOK_ALIKES - {locale.getencoding()})
    detect = partial(chardet.detect_all, ignore_threshold=True, max_bytes=len(data) + 1,
                     include_encodings=known, compat_names=False)  # fmt: skip
    best = detect(data)[0]["encoding"] or ""
    if best[:3] in ("", "asc", "utf"):
        return [best]
    # Pile numbers and separators would drown the few words.
    cells = re.split(rb'[,;\t\r\n"]+', data)
    found = detect(b",".join(cell for cell in dict.fromkeys(cells) if not cell.isascii()))
    top = found[0]["confidence"]
    if found[0]["encoding"] in _LATIN and not re.search(rb"[\x80-\xff]{4}", data):
        return [found[0]["encoding"]]
    least = top / 3 if top > _SLIGHT_CONFIDENCE else 0
    return [name for one in found if one["confidence"] >= least and (name := one["encoding"])][:4]


def _unpacked(name: str, data: bytes) -> bytes:
    """R packs its files. They are unpacked here, where their size can be watched."""
    for start, unpack in _PACKED.items():
        if data.startswith(start):
            try:
                data = unpack(io.BytesIO(data)).read(MAX_BYTES + 1)
            except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
                raise PilewiseError(f"{name} is a compressed file, and is damaged.") from error
            if len(data) > MAX_BYTES:
                raise TooLarge(f"Unpacked, {name} is past the limit of {MAX_BYTES >> 20} MB.")
    return data


def _check_package(name: str, data: bytes) -> None:
    if not data.startswith(b"PK"):
        return
    try:
        parts = {
            part.filename: part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()
        }
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise PilewiseError(f"{name} is damaged, or is not a workbook. {_ADVICE}") from error
    if not any(part.startswith("xl/") or part == "content.xml" for part in parts):
        kind = "a Word document" if "word/document.xml" in parts else "a ZIP archive"
        raise PilewiseError(f"{name} is {kind}, not a table of sorts. {_ADVICE}")
    _check_bytes(f"Unpacked, a sheet of {name}", max(parts.values()), MAX_BYTES)
    _check_bytes(f"Unpacked, {name}", sum(parts.values()), MAX_WORKBOOK_BYTES)


def _check_bytes(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(f"{what} takes {-(-size >> 20):,} MB, and the limit is {limit >> 20} MB.")
