"""Every command, run on the beer study, and the numbers that it is known to give."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path

import resources
from app.commands import COMMANDS
from app.main import main
from app.self_test import Checks, expect
from engine.examples.studies import simulated_library
from engine.model import edits
from engine.store.study_file import StudyFile

BEER = resources.FOLDER / "examples" / "beer.csv"
# What each command that writes a file is asked for, and how that file must begin.
OUTPUTS = {
    "convert": {"beer.pilewise": b"SQLite"},
    "merge": {"merged.pilewise": b"SQLite"},
    "salvage": {"salvaged.pilewise": b"SQLite"},
    "report": {"report.html": b"<!doctype html", "report.pdf": b"%PDF"},
}
NEED_ATTRIBUTES = {"compare": ["--by", "half"], "explain": [], "categories": []}
EIGENVALUES = {"0": [10, 8.907, 7.281, 4.870], "0.95": [81.740, 66.063, 57.932, 29.433]}


def checks(folder: Path) -> Checks:
    for name in COMMANDS:
        if name in OUTPUTS:
            for file, start in OUTPUTS[name].items():
                yield f"command {name} to {file}", partial(_writes, name, folder / file, start)
        elif name in NEED_ATTRIBUTES:
            yield f"command {name}", partial(_with_attributes, name, folder / f"{name}.pilewise")
        elif name != "self-test":
            yield f"command {name}", partial(_run, name)
    yield "known numbers: vectors", _vectors
    for lam in EIGENVALUES:
        yield f"known numbers: map at lambda {lam}", partial(_map, lam)


def _run(command: str, *arguments: str, source: Path = BEER) -> str:
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()) as notes:
        status = main([command, str(source), *arguments])
    if status:
        raise AssertionError(notes.getvalue())
    return printed.getvalue()


def _writes(command: str, path: Path, start: bytes) -> None:
    source = path.with_name("beer.pilewise") if command in ("merge", "salvage") else BEER
    _run(command, *([str(BEER)] if command == "merge" else []), str(path), source=source)
    expect(path.read_bytes()[: len(start)].lower(), start.lower())


def _with_attributes(command: str, path: Path) -> None:
    study = simulated_library()
    for roster in ("cards", "participants"):
        items = enumerate(edits.members(study, roster))
        study = edits.with_attribute(study, roster, "half", {i.id: "ab"[k % 2] for k, i in items})
    StudyFile.create(path, study)
    _run(command, *NEED_ATTRIBUTES[command], source=path)


def _vectors() -> None:
    result = json.loads(_run("vectors", "--json"))
    best = [(vector["id"], round(vector["support"], 6)) for vector in result["ranked"][:2]]
    expect((result["vectors"], result["balanced"]), (15, 4))
    expect(best, [("182", 0.453333), ("361", 0.453333)])


def _map(lam: str) -> None:
    result = json.loads(_run("map", "--lambda", lam, "--axes", "4", "--json"))
    expect([round(value, 3) for value in result["eigenvalues"][:4]], EIGENVALUES[lam])
