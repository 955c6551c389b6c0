"""Any input gives a study, or a message that names the cause."""

import io
import os
import random
import zipfile

import pytest

from engine.formats.choices import ROLES, ImportOptions
from engine.formats.importing import read_table
from engine.formats.layouts import LAYOUTS
from engine.formats.preview import Source
from engine.formats.sources import MAX_BYTES
from engine.formats.workbook import write_sheets
from engine.model.errors import PilewiseError, TooLarge
from tests.support.tables import CARDS, GRID, SAMPLES, as_text, read

ROUNDS = int(os.environ.get("PILEWISE_FUZZ", "300"))
ODD_CELLS = ["", "NA", "-1", "0", "1", "1/2", "²", "9" * 30, "'", '"', "\n", "a: b", "# c", "=A1"]
ODD_CELLS += ["card", "cards", "participant", "pile", "pile number", "position", "status", "Total"]
PAIRS = [[a, b, int(a[0] == b[0])] for a in CARDS for b in CARDS]


def zipped(name):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as package:
        package.writestr(name, "")
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"%PDF-1.7", "a PDF"),
        (b"\x89PNG\r\n", "a picture"),
        (b'{"cards": []}', "JSON"),
        (b"% iris\n@RELATION iris\n", "Weka"),
        (b"TABLE a\nATTRIBUTES 2\n", "RSES"),
        (zipped("word/document.xml"), "a Word document"),
        (zipped("xl/workbook.xml"), "damaged"),
        (b"card,P1,P2\n", "no piles"),
        (b"participant,card,pile\n", "no rows"),
        (b"Dear all,\nthe meeting is on Monday.\nBest wishes\n", "not seem to be a sort"),
        (b"card,a,b,c\na,9,2,4\nb,2,9,1\nc,4,1,9\n", "similarity"),
        (b",a,b,c,d\na,,,,\nb,50%,,,\nc,0%,25%,,\nd,75%,0%,50%,\n", "similarity"),
        (
            b"a\n50,b\n0,25,c\n75,0,50,d\n0,0,25,0,e\n25,0,0,75,50,f\n0,25,0,0,0,50,g\n",
            "similarity",
        ),
        (b"sorter,item,rating\nA,x,1\nA,y,5\nB,x,2\nB,y,2\n", "ratings"),
        (as_text([["from", "to", "same"], *PAIRS]).encode(), "pairs of cards"),
        (b"card,x,y\na,0.31,1.2\nb,-0.4,0.77\nc,0.09,-2.1\n", "measurements"),
        (b"object,p,q,class\nO1,0,1,1\nO2,1,1,0\nO3,0,0,1\n", "decision table"),
        (b'card,P1\na,"x\nb,y\nc,y\n', "Row 2 opens a quotation mark"),
        (b"card,P1\na,1\nb, the second,2\nc,2\nd,1\n", "Row 3 has 3 cells"),
    ],
)
def test_what_is_no_sort_is_named(content, cause, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(PilewiseError, match=cause):
        read_table(path)


def test_limits(tmp_path):
    with pytest.raises(TooLarge, match="5,000 cards"):
        read([["card", "P1"], *([f"c{n}", n % 9] for n in range(5001))])
    with pytest.raises(TooLarge, match="2,000 participants"):
        read([["participant", "card", "pile"], *([n, c, 1] for n in range(2001) for c in "ab")])
    with (path := tmp_path / "a.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(TooLarge, match="limit is 100 MB"):
        read_table(path)


def test_a_workbook_is_measured_unpacked(tmp_path, monkeypatch):
    write_sheets([("a", GRID * 300)], path := tmp_path / "a.xlsx")
    monkeypatch.setattr("engine.formats.sources.MAX_BYTES", 2 * path.stat().st_size)
    with pytest.raises(TooLarge, match="Unpacked"):
        read_table(path)


def mangled(chance):
    rows = [list(row) for row in chance.choice(list(SAMPLES.values()))]
    rows = rows[: chance.choice([1, 2, 3, 99, 99, 99])]
    for _ in range(chance.choice([0, 1, 2, 5, 30])):
        row = chance.choice([rows[0], chance.choice(rows)])
        start = chance.randrange(len(row) + 1)
        row[start : start + chance.choice([0, 1, 1, 9])] = chance.sample(
            ODD_CELLS, chance.randrange(3)
        )
    if chance.random() < 0.2:
        chance.shuffle(rows)
    return rows


def some_options(chance):
    column = tuple((str(chance.randint(1, 4)), role) for role in chance.sample(list(ROLES), 3))
    options = {"layout": chance.choice(list(LAYOUTS)), "column": column[: chance.randrange(4)]}
    options |= {name: chance.random() < 0.5 for name in ("header", "ids", "pile_labels")}
    options |= {"rows": chance.choice(["cards", "participants"]), "separator": "space"}
    chosen = dict(chance.sample(list(options.items()), chance.choice([0, 0, 1, 3])))
    answers = {name: chance.choice([None, True, True, False]) for name in ("rare_cards", "slips")}
    return ImportOptions(**chosen, **answers)


def test_mangled_files_give_a_sound_study_or_a_message(tmp_path):
    write_sheets([("a", GRID)], path := tmp_path / "a")
    workbook, studies = path.read_bytes(), 0
    for seed in range(ROUNDS):
        chance = random.Random(seed)
        data = bytearray(workbook if seed % 10 == 0 else as_text(mangled(chance)).encode())
        for _ in range(chance.choice([0, 0, 0, 3])):
            data[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(data)
        preview = Source.of_file(path).preview(some_options(chance))
        assert preview.study or str(preview.error).endswith((".", "?")), seed
        for person in preview.study.rows if preview.study else ():
            placed = list(person.sort.placed())
            assert len(set(placed) & preview.study.card.keys()) == len(placed), seed
        studies += bool(preview.study)
    assert studies > ROUNDS / 5
