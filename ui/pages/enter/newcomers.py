"""Asking whose sort comes next: a new participant's, or a further one of the same person."""

from PySide6.QtWidgets import QLineEdit, QWidget

from engine.model.ids import next_participant_id
from engine.model.study import SortRow, Study
from ui.widgets.basics import label, suggesting
from ui.widgets.dialogs import Dialog


def ask_participant(parent: QWidget, study: Study) -> tuple[str, str] | None:
    """The ID and, in a study that has conditions, that of their first sort."""
    taken, known = list(study.participant), _conditions(study)
    name = QLineEdit(next_participant_id(taken))
    name.setAccessibleName("ID")
    name.selectAll()
    condition = suggesting("Condition", known, next(iter(known), ""))
    parts = [label("The participant's ID. A code keeps their name out of the study."), name]
    parts += [label("The condition of this sort:"), condition] if known else []
    if Dialog(parent, "New participant", "Start", *parts).ask() and name.text().strip():
        return name.text().strip(), condition.currentText().strip()
    return None


def ask_further_sort(parent: QWidget, study: Study, row: SortRow) -> tuple[str, str] | None:
    """The new sort's condition, and that of the sort on the desk, which may have had none."""
    known = _conditions(study)
    others = {s.condition for s in row.person.sittings if s.key != row.key}
    free = [name for name in known or ["first", "second"] if name not in others]
    first = row.sitting.condition or next(iter(free), "first")
    earlier = suggesting("Condition of the earlier sort", known, first)
    later = suggesting("Condition", known, next((name for name in free if name != first), ""))
    parts = [
        label(f"{row.person.id} sorts again. The new sort's condition, such as inverted:"),
        later,
    ]
    if not row.sitting.condition:
        parts += [label("The condition of the sort that they have already:"), earlier]
    dialog = Dialog(parent, "A further sort", "Start", *parts)

    def chosen() -> tuple[str, str]:
        return later.currentText().strip(), earlier.currentText().strip()

    def update() -> None:
        dialog.ok.setEnabled(all(chosen()) and len({*chosen(), *others}) == len(others) + 2)

    for box in (earlier, later):
        box.currentTextChanged.connect(update)
    update()
    return chosen() if dialog.ask() else None


def _conditions(study: Study) -> list[str]:
    return list(dict.fromkeys(filter(None, (row.sitting.condition for row in study.rows))))
