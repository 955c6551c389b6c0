"""Every result table, whole and without drawing."""

from engine.model.piles import Piles
from engine.model.progress import Progress, no_progress
from engine.model.study import Study
from engine.model.tables import Table, make_table
from engine.report.contents import contents
from engine.report.parts import Job, Listing, Method, Text
from engine.report.sections import SECTIONS


def result_tables(study: Study, *, progress: Progress = no_progress) -> dict[str, Table]:
    """By name, in the report's order. The first holds its sentences, which qualify the rest."""
    tables, sentences = {}, []
    for title, part in contents(
        Job(study, Piles.of(study), list(SECTIONS), tables_only=True), progress
    ):
        if isinstance(part, Listing):
            tables[part.name] = part.table
        elif isinstance(part, Method):
            sentences.append(("Methods", part.text))
        elif isinstance(part, Text):
            sentences.append((title, part.text))
    sentences.sort(key=lambda sentence: sentence[0] == "Methods")
    sections, texts = zip(*sentences, strict=True)
    return {"In words": make_table({"section": sections, "sentence": texts}), **tables}
