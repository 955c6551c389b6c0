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
