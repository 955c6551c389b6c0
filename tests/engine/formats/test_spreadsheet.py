import pandas

from engine.formats.spreadsheet import clipboard_forms, read_pasted, write_csv

TABLE = pandas.DataFrame(
    {"=name": ["=A1", "a\tb"], "id": ["0011", "1" * 30], "n": [2**60 + 1, -3], "x": [-0.5, None]}
)


def test_csv_keeps_text_and_digits(tmp_path):
    write_csv(TABLE, path := tmp_path / "a.csv")
    assert path.read_text("utf-8-sig").splitlines() == [
        "'=name,id,n,x",
        f"'=A1,0011,{2**60 + 1},-0.5",
        f"a\tb,{'1' * 30},-3,",
    ]


def test_what_is_copied_pastes_back():
    assert read_pasted(clipboard_forms(TABLE[["=name", "id"]])[0]) == [
        ["=name", "id"],
        ["=A1", "0011"],
        ["a\tb", "1" * 30],
    ]


def test_pasted_cells_are_trimmed_and_may_hold_a_quotation_mark():
    assert read_pasted('"12 inch\t b \r\n\t\r\nc\n\n') == [['"12 inch', "b"], [], ["c"]]


def test_a_copied_table_is_rounded_and_its_text_stays_text():
    table = pandas.DataFrame(
        {"<b>": ["<img src=x>", "=1+1"], "id": ["007", "1.5"], "x": [1 / 3, -1e-9]}
    )
    text, html = clipboard_forms(table, 2, ",")
    assert text == "<b>\tid\tx\n<img src=x>\t007\t0,33\n'=1+1\t1.5\t0,00\n"
    assert '<td class="text">007</td><td align="right">0,33</td>' in html
    assert "&lt;img src=x&gt;" in html
    assert not any(raw in html for raw in ("<img", "<b>", ">=1+1"))
