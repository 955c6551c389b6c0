"""What the researcher decides about rows of the Study page: leaving out, and removal."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox

from engine.model import edits
from engine.model.errors import PilewiseError
from engine.model.filters import Filtered
from engine.model.study import NO_REASON, Study
from engine.model.text import counted, listed
from ui.flows.erasing import clear_backups
from ui.state.document import Document
from ui.state.session import Session
from ui.widgets import dialogs
from ui.widgets.basics import label, suggesting


def leave_out(session: Session, roster: Filtered, names: Sequence[str]) -> None:
    study = session.document.study
    earlier = dict.fromkeys(item.left_out for item in edits.members(study, roster))
    reason = suggesting("Reason", [text for text in earlier if text not in ("", NO_REASON)])
    question = f"Why should {listed(names)} be left out? The report gives the reason."
    people = _people(study, names) if roster == "sorts" else []
    wholly = QCheckBox("Leave out their other sorts too")
    wholly.setChecked(True)
    has_others = roster == "sorts" and len(_whole_people(study, names)) < len(people)
    parts = [label(question), reason, wholly] if has_others else [label(question), reason]
    if not dialogs.Dialog(session.window, "Leave out", "Leave out", *parts).ask():
        return
    why = reason.currentText().strip() or NO_REASON
    what = f"Leave out {_mention(study, roster, names)}"
    if roster == "sorts":
        people = people if wholly.isChecked() else _whole_people(study, names)
        names = [name for name in names if study.row[name].person.id not in people]
        study = edits.leave_out(study, "participants", people, why)
    session.document.apply(what, edits.leave_out(study, roster, names, why))


def use(document: Document, roster: Filtered, names: Sequence[str]) -> None:
    study = document.study
    out = {item.id for item in edits.members(study, roster) if item.left_out}
    if names := [name for name in names if name in out]:
        what = f"Use {_mention(study, roster, names)}"
        if roster == "sorts":
            document.apply(what, edits.use_sorts(study, set(names)))
        else:
            document.apply(what, edits.leave_out(study, roster, names, ""))


def remove(session: Session, roster: Filtered, names: Sequence[str]) -> None:
    document = session.document
    study = document.study
    _require_selection(names)
    whole = roster == "sorts" and len(_whole_people(study, names)) == len(_people(study, names))
    noun, shown = ("participant", _people(study, names)) if whole else (roster[:-1], names)
    what = f"Remove {counted(len(shown), noun)}"
    question = (
        f"{what} ({listed(shown, 3)}) from the study? A backup keeps them for at least 30 days. "
        "To keep them but not analyse them, untick Use."
    )
    answer: int | None = 0
    if roster == "sorts":
        question += "\n\nIf they have withdrawn their consent, erase them instead."
        answer = dialogs.choose(session.window, question, "Remove", "Erase…")
    elif any(row.sitting.begun for row in study.rows):
        answer = dialogs.choose(session.window, question, "Remove")
    if answer == 0:
        document.apply(what, edits.remove(study, roster, names))
    elif answer == 1:
        _erase(session, _people(study, names))


def _erase(session: Session, people: Sequence[str]) -> None:
    question = (
        f"Erase {listed(people)} for good? All their sorts, attributes and history go from this "
        "study and from every backup on this computer, and a merge will not bring them back. "
        "This cannot be undone.\n\nExports, reports and other copies of the study are not changed. "
        "To erase them in another laptop's copy, merge this study into it."
    )
    if dialogs.choose(session.window, question, "Erase for good", careful=True) == 0:
        before = session.document.study
        session.document.erase(people)
        clear_backups(session, before)


def _require_selection(names: Sequence[str]) -> None:
    if not names:
        raise PilewiseError("Select the rows first.")


def _people(study: Study, names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(study.row[name].person.id for name in names))


def _whole_people(study: Study, names: Sequence[str]) -> list[str]:
    """Those with no sort beyond the named ones."""
    chosen = set(names)
    partly = {row.person.id for row in study.rows if row.id not in chosen}
    return [person for person in _people(study, names) if person not in partly]


def _mention(study: Study, roster: Filtered, names: Sequence[str]) -> str:
    if len(names) > 1:
        return counted(len(names), roster[:-1])
    return f"card {study.card[names[0]].key}" if roster == "cards" else study.row[names[0]].key
