import json
import os
import subprocess
import sys

import pytest

import resources
from app.main import main

BEER = str(resources.FOLDER / "examples" / "beer.csv")


def result(capsys, *arguments):
    assert main([*arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_summary(capsys):
    counts = {"cards": 8, "participants": 10, "piles": 46, "unrecorded": 0, "pairs": 28}
    assert result(capsys, "summary", BEER) == counts | {"people": 10}


def test_vectors(capsys):
    found = result(capsys, "vectors", BEER, "--top", "3")
    assert (found["vectors"], found["balanced"]) == (15, 4)
    assert [item["id"] for item in found["ranked"]] == ["182", "361", "181"]
    assert found["ranked"][0]["support"] == pytest.approx(0.453333, abs=1e-6)


def test_map(capsys):
    found = result(capsys, "map", BEER, "--lambda", "0.5", "--axes", "3")
    assert found["eigenvalues"] == pytest.approx([18.402, 16.370, 13.510], abs=6e-4)
    assert [len(row) for row in found["coordinates"]] == [3] * 8


@pytest.mark.parametrize("command", ["summary", "vectors", "map"])
def test_without_json_a_table_is_printed(capsys, command):
    assert main([command, BEER]) == 0
    assert len(capsys.readouterr().out.splitlines()) >= 5


@pytest.mark.parametrize(
    "arguments", [["map", BEER, "--lambda", "2"], ["map", "absent.csv"], ["absent.pilewise"]]
)
def test_bad_input_gets_one_plain_message(capsys, arguments):
    assert main(arguments) == 2
    out, error = capsys.readouterr()
    assert not out
    assert error.splitlines()[-1].startswith("pilewise: ")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("display", [{}, {"DISPLAY": ":4321", "QT_QPA_PLATFORM": "xcb"}])
def test_without_a_display_it_points_to_the_commands(display):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-m", "app"]
    done = subprocess.run(command, env=environment | display, capture_output=True, text=True)
    assert done.returncode == 2
    assert "no display" in done.stderr


def test_commands_load_no_qt():
    code = f"import sys, app.main as m; m.main(['map', {BEER!r}]); exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_the_first_window_loads_nothing_heavy():
    heavy = "{'numpy', 'sqlite3', 'pyqtgraph', 'engine.model.study'}"
    code = "import sys, ui.frame.main_window, ui.pages.welcome; "
    code += f"exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_map_loads_nothing_that_only_mds_needs():
    code = "import sys, app.commands.map; exit('scipy.optimize' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
