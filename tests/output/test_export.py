import csv
import io
import json

import pandas as pd
import pytest

import minsup
from minsup.output import text
from minsup.output.files import written_whole
from minsup.output.itemsets import write_itemsets

AWKWARD = ["=1+1", "<b>x</b>", 'a"b', "50% & up", "tea, green", "crème brûlée", "-5"]


def written(baskets, format):
    stream = io.BytesIO()
    write_itemsets(minsup.mine(baskets, min_count=1), stream, format)
    return stream.getvalue()


def test_each_format_spells_a_result():
    data = [["p", "q"], ["q"]]
    assert written(data, "fimi") == b"p (1)\nq (2)\np q (1)\n"
    assert written(data, "csv") == b'itemset,count,support\n"p",1,0.5\n"q",2,1\n"p, q",1,0.5\n'
    assert written(data, "table").decode().splitlines()[::3] == [
        "count   support  itemset",
        "    1   50.000%  p, q",
    ]


def test_jsonl_and_parquet_keep_labels_exactly():
    rows = [json.loads(line) for line in written([AWKWARD], "jsonl").splitlines()]
    assert (set(rows[-1]["items"]), rows[-1]["count"]) == (set(AWKWARD), 1)
    frame = pd.read_parquet(io.BytesIO(written([AWKWARD], "parquet")))
    assert frame["itemset"].map(list).tolist() == [row["items"] for row in rows]


@pytest.mark.parametrize(("format", "separator"), [("csv", ","), ("fimi", " ")])
def test_labels_that_hold_the_separator_survive(format, separator):
    labels = ["tea, green", 'a"b', "rye bread"]
    line = written([labels], format).decode().splitlines()[-1]
    cell = next(csv.reader([line]))[0] if format == "csv" else line.removesuffix(" (1)")
    assert set(next(csv.reader([cell], delimiter=separator, skipinitialspace=True))) == set(labels)


def test_a_spreadsheet_sees_no_formula():
    cells = [row[0] for row in csv.reader(io.StringIO(written([AWKWARD], "csv").decode()))]
    assert "'=1+1" in cells
    assert [cell for cell in cells if cell[0] in "=+-@"] == ["-5"]


def test_a_table_cannot_steer_the_terminal():
    assert b"\\x1b[2J" in written([["\x1b[2J"]], "table")


def test_text_stays_text():
    assert text.markdown("![x](y) $a_b$") == r"\!\[x\]\(y\) \$a\_b\$"
    assert text.plotly("<b>$x$</b>%{y}") == "&lt;b&gt;&#36;x&#36;&lt;/b&gt;&#37;{y}"
    assert text.latex("50% & $a_b$\\") == r"50\% \& \$a\_b\$\textbackslash{}"


def test_a_failed_write_leaves_the_old_file(tmp_path):
    target = tmp_path / "out.csv"
    target.write_text("old")

    def fail():
        with written_whole(target) as stream:
            stream.write(b"new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.csv", "old")]


@pytest.mark.parametrize("n_empty", [0, 5000])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_large_result_is_written_line_for_line(n_empty, threads):
    labels = [f"{'long ' * size}é{size}" for size in range(13)]
    baskets = [labels, labels[:9], labels[4:], *[[]] * n_empty]
    result = minsup.mine(baskets, min_count=1, threads=threads)
    expected = [
        [", ".join(items), str(count), f"{count / (3 + n_empty)}".removesuffix(".0")]
        for items, count, _ in result.to_frame().itertuples(index=False)
    ]
    stream = io.BytesIO()
    write_itemsets(result, stream, "csv")
    assert list(csv.reader(stream.getvalue().decode().splitlines()))[1:] == expected
