"""What can be done with people from any page: see a sort, name them, analyse them alone."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QDialogButtonBox

from engine.figures.pile_sheet import sort_sheet
from engine.model import edits
from engine.model.errors import PilewiseError
from engine.model.filters import Filtered, with_chosen
from engine.model.study import CONDITION
from engine.model.text import apart, listed
from engine.model.values import FROM_THE_SORTS
from ui.state.session import Session
from ui.tables.pile_board import PileBoard
from ui.widgets import dialogs
from ui.widgets.basics import label, suggesting
from ui.widgets.panel import Panel

GROUP = "group"


def show_sort(session: Session, name: str) -> None:
    study, gallery = session.document.study, PileBoard(72)
    sort = study.row[name].sort
    gallery.setAccessibleName(f"The piles of {name}")
    gallery.set_picture(sort_sheet(study, sort))
    summary = label(sort.size)
    panel = Panel(f"The sort of {name}", gallery)
    dialog = dialogs.Dialog(session.window, f"The sort of {name}", "Close", panel, summary)
    dialog.buttons.button(QDialogButtonBox.StandardButton.Cancel).hide()
    dialog.resize(session.window.size() * 0.85)
    dialog.ask()


def analyse_alone(session: Session, names: Sequence[str], title: str) -> None:
    session.document.filter(with_chosen(session.document.study, names, title).only)


def name_group(
    session: Session, roster: Filtered, names: Sequence[str], from_the_sorts: bool = False
) -> None:
    """A group is a value of an attribute, so it filters and colours like any other."""
    if not names:
        raise PilewiseError("Select the rows first.")
    study, mark = session.document.study, FROM_THE_SORTS if from_the_sorts else ""
    known = edits.attribute_names(edits.members(study, roster))
    attribute = suggesting("Attribute", [n for n in known if n.endswith(mark)], GROUP + mark)
    name = suggesting("Name", [])
    parts = label(f"A name for {listed(names)}:"), name, label("Under the attribute:"), attribute
    if not dialogs.Dialog(session.window, "Name a group", "Name", *parts).ask():
        return
    heading = (attribute.currentText().strip() or GROUP).removesuffix(mark) + mark
    if not (value := name.currentText().strip()) or heading == CONDITION:
        raise PilewiseError(f"A group needs a name, under an attribute other than “{CONDITION}”.")
    study = edits.with_attribute(study, roster, heading, dict.fromkeys(names, value))
    session.document.apply(f"Name the group “{value}”", study)


def save_groups(session: Session, attribute: str, groups: Mapping[str, Sequence[str]]) -> None:
    """Groups that an analysis found, under a new attribute. Each is given by its present name."""
    study, boxes = session.document.study, {name: suggesting(name, [], name) for name in groups}
    taken = [
        n.removesuffix(FROM_THE_SORTS)
        for n in edits.attribute_names(study.rows)
        if n.endswith(FROM_THE_SORTS)
    ]
    heading = apart([attribute], taken)[0] + FROM_THE_SORTS
    parts = [label(f"They become the attribute “{heading}”, for filters, colours and exports.")]
    named = [
        p for name, box in boxes.items() for p in (label(f"{name}: {listed(groups[name], 4)}"), box)
    ]
    if dialogs.Dialog(session.window, "Name the groups", "Save", *parts, *named).ask():
        given = {name: box.currentText().strip() or name for name, box in boxes.items()}
        texts = {sort: given[name] for name, sorts in groups.items() for sort in sorts}
        study = edits.with_attribute(study, "sorts", heading, texts)
        session.document.apply(f"Add the attribute {heading}", study)
