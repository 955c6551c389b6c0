"""Text that messages and studies share."""

import unicodedata
from collections.abc import Iterable, Sequence


def counted(count: int, noun: str) -> str:
    head, of, rest = noun.partition(" of ")
    plural = head[:-1] + "ies" if head.endswith("ry") else head + "s"
    return f"{count:,} {head if count == 1 else plural}{of}{rest}"


def listed(names: Sequence[str], most: int = 6) -> str:
    if most > 1 and len(names) == most + 1:  # “and 1 more” would be no shorter
        most += 1
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def quoted(name: str, most: int = 50) -> str:
    """A card's name inside a sentence."""
    return f"“{name if len(name) <= most else name[: most - 1].rstrip() + '…'}”"


def readable(file_name: str) -> str:
    """A file's name may hold bytes that are no text, and that no study could store."""
    return file_name.encode(errors="replace").decode()


def plain(text: str) -> str:
    """Capitals and spacing never make a different label."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def terms(label: str) -> list[str]:
    """A semicolon separates several labels of one pile."""
    return [term for part in label.split(";") if (term := part.strip())]


def apart(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """A name that is taken, or comes again, becomes “name (2)”."""
    wanted, used = list(names), dict.fromkeys(taken, 1)
    reserved = set(wanted)
    if len(reserved) == len(wanted) and not used:
        return wanted
    for n, name in enumerate(wanted):
        while wanted[n] in used or (wanted[n] != name and wanted[n] in reserved):
            used[name] += 1
            wanted[n] = f"{name} ({used[name]})"
        used[wanted[n]] = 1
    return wanted
