import gzip
import json
import os
import subprocess
import sys

import pytest

from tests.support import run_cli


@pytest.fixture
def shop(tmp_path):
    path = tmp_path / "shop.csv"
    path.write_text("milk,tea\nmilk,tea,jam\nmilk\n")
    return path


def test_results_go_to_stdout_and_notes_to_stderr(shop):
    run = run_cli("mine", shop, "--min-support", "50%", "--format", "jsonl")
    assert [json.loads(line) for line in run.stdout.splitlines()] == [
        {"items": ["tea"], "count": 2},
        {"items": ["milk"], "count": 3},
        {"items": ["tea", "milk"], "count": 2},
    ]
    assert "3 itemsets at count 2 of 3 transactions" in run.stderr


def test_standard_input_to_a_compressed_file_whose_name_picks_the_format(tmp_path):
    output = tmp_path / "out.dat.gz"
    run = run_cli("mine", "-", "--top-k", 1, "-o", output, input="1 2\n2 3\n")
    assert (run.returncode, run.stdout) == (0, "")
    assert gzip.decompress(output.read_bytes()) == b"2 (2)\n"


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["--min-support", "2"], 2, '"2%"'),
        (["--min-count", "1", "--memory-limit", "10"], 3, "memory limit"),
        (["--min-count", "1", "--engine", "hash:function=md5"], 2, "mix or ascii"),
    ],
)
def test_a_failure_is_one_line_and_leaves_no_file(shop, arguments, code, message):
    run = run_cli("mine", shop, *arguments, "-o", shop.with_name("out.csv"))
    assert (run.returncode, len(run.stderr.splitlines())) == (code, 1)
    assert message in run.stderr
    assert list(shop.parent.iterdir()) == [shop]


def test_the_input_is_never_overwritten(shop):
    before = shop.read_text()
    assert run_cli("mine", shop, "--min-count", 1, "-o", shop).returncode == 2
    assert shop.read_text() == before


@pytest.mark.parametrize(
    ("statement", "unwanted"),
    [
        ("import minsup.cli.main", {"numba", "pandas", "numpy"}),
        ("import minsup; minsup.mine([[1]], 1).to_frame()", {"streamlit", "plotly"}),
        ("import minsup; minsup.mine([[1]], 1)", {"pandas", "minsup.rules"}),
        ("import minsup; minsup.compare", {"pandas"}),
        ("import minsup.bench.outsiders.process", {"numpy"}),
    ],
)
def test_heavy_libraries_load_only_when_needed(statement, unwanted):
    script = f"{statement}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "minsup" in loaded
    assert not unwanted.intersection(loaded)


def test_messages_are_utf8_whatever_the_code_page(shop):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    run = run_cli("mine", shop, "--min-count", 1, "--require", "thé 茶", env=environment)
    assert "thé 茶" in run.stderr
