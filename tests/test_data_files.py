import csv
import io
import json
import statistics
import subprocess
import sys
import tracemalloc
import zipfile
from decimal import Decimal
from fractions import Fraction
from xml.sax.saxutils import escape

import pytest
from conftest import assert_refused, run
from hypothesis import given, settings, strategies as st

from symevidence import InputError, check, evaluate
from symevidence.numeric.data import summarise
from symevidence.tables import sheets, table, text
from symevidence.tables.cells import split_list

WANTED = {"n": "count", "mean": "mean", "ss": "squared deviations", "low": "minimum", "high": "maximum"}
PRIOR = ["mu0=0", "tau0=1", "alpha0=2", "beta0=2"]


def expected(*values):
    values = list(map(Fraction, values))
    n, mean, variance = len(values), statistics.mean(values), statistics.pvariance(values)
    return {"n": n, "mean": mean, "ss": n * variance, "low": min(values), "high": max(values)}


CLEAN = expected("1.5", "-2", "0.25")


@pytest.fixture
def read(tmp_path):
    def read(content, column=None, **options):
        (path := tmp_path / "data.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return summarise(path, WANTED, column, **options)

    return read


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("1.5\n-2\n0.25\n", None),
        ("1.5, -2, 0.25", None),
        ("1.5,-2,0.25", None),
        ("[1.5, -2, 0.25]\n", None),
        ("1,5; -2; 0,25", None),
        ("1.5 -2 .25", None),
        ("1.5 -2\n.25", None),
        ("# hours\n1.5, -2, 0.25\n", None),
        ("x\n1.5\n  \n-2\n0.25\n", None),
        ("x\r1.5\r-2\r0.25", None),
        ("\ufeffx\r\n1.5\r\n-2\r\n2.5E-01\r\n\r\n", None),
        ("x\n1,5\n-2\n0,25\n", None),
        ("Extra sleep\n1,5\n-2\n0,25\n", None),
        ("Weight, kg\n1.5\n-2\n0.25\n", None),
        ("Sleep study\nextra\n1.5\n-2\n0.25\n", None),
        ("2026 trial of a drug\n\nx\n1.5\n-2\n0.25\n", None),
        ('Sleep study\n""\nx\n1.5\n-2\n0.25\n', None),
        ("day;x\n31.01.2026;1,5\n01.02.2026;-2\n02.02.2026;0,25\n", None),
        ("x,\n1.5,\n-2,\n0.25,\n", None),
        ("a,1.5\nb,-2\nc,0.25\n", None),
        ('"","x"\n"1",1.5\n"2",-2\n"3",0.25\n', None),
        ('"";"x"\n"1";1,5\n"2";-2\n"3";0,25\n', None),
        ('"x"\n"1" 1.5\n"2" -2\n"3" 0.25\n', "x"),
        ('"x"\n"4" 1,5\n"7" -2\n"9" 0,25\n', None),
        ('"g"\t"x"\n"1"\t"a"\t1.5\n"2"\t"a"\t-2\n"3"\t"b"\t0.25\n', None),
        ('"g","x"\n"1","a",1.5\n"2","a",-2\n"3","b",0.25\n', "x"),
        ("  id     x\n   1   1,5\n   2    -2\n   3  0,25\n", "x"),
        (",0\n0,1.5\n1,-2.0\n2,0.25\n", None),
        ("0\n1.5\n-2.0\n0.25\n", "0"),
        ("0,1\n7,1.5\n8,-2.0\n9,0.25\n", "1"),
        ("Sales\n2020\n1.5\n-2\n0.25\n", "2020"),
        ("name,2020,2021\na,1.5,1\nb,-2,2\nc,0.25,3\n", "2020"),
        ("# t x\n0 1.5\n1 -2\n2 0.25\n", "x"),
        ("#,x\n1,1.5\n2,-2\n3,0.25\n", "x"),
        ("id,x\n# 1,1.5\n# 2,-2\n# 3,0.25\n", None),
        ("# made in 2026, by me\nid,x\na,1.5\n# checked\nb,-2\nc,0.25\n", None),
        ("Trial of 2026,\n\nid,Extra Sleep\n1,1.5\n,\n2,-2\n3,0.25\n", "extra sleep"),
        ("Samples,3\nDate,2026-01-02\n\nid,x\n1,1.5\n2,-2\n3,0.25\n", "x"),
        ("Samples:,3,\nname,day,x\na,2026-01-02,1.5\nb,2026-01-03,-2\nc,2026-01-04,0.25\n", None),
        ("who,result\nname,x\na,1.5\nb,-2\nc,0.25\n", "x"),
        ("name,x\na,1.5\nb,-2\nc,0.25\n\nSource: the lab,\nPage 1 of 1,\n", None),
        ("sep=;\nname;x\nAnn, B;1,5\nCy;-2\nDi;0,25\n", None),
        ("tags,x\na;b,1.5\nc;d,-2\ne;f,0.25\n", None),
        ("group\tx\na\t 1.5\nb\t−2\nc\t0.25\n", "X"),
        ('x,note\n1.5,"two\nlines"\n-2,5" nail\n0.25\n', "x"),
        ("dure\u0301e\n1.5\n-2\n0.25\n", "Durée"),
        ("name,smokes,x\na,Y,1.5\nb,Y,-2\nc,N,0.25\n", None),
        ("x,unit\n1.5,min\n-2,min\n0.25,min\n", None),
        ("after,x\n5 min,1.5\n10 min,-2\n15 min,0.25\n", "x"),
        ("id,name,x\n1,Ann,1.5\n2,Min,-2\n3,Max,0.25\n", "x"),
        ("id,x,note\n1,1.5,\n2,-2,\n3,0.25,mean of two readings\n", "x"),
        ("name,x\nAnn,1.5\nMax,-2\nMax,0.25\n", None),
        ("name,x\nAnn Lee,1.5\nLi Min,-2\nMax Roy,0.25\n", None),
    ],
)
def test_a_file_as_people_save_it(read, content, column):
    assert read(content, column).statistics == CLEAN


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("0\n1\n1\n0\n", [0, 1, 1, 0]),
        ("0\n3\n1\n", [0, 3, 1]),
        ("0.0\n1.5\n", [0, "1.5"]),
        ("2020\n1987\n", [2020, 1987]),
        ("7", [7]),
        ("won\nTRUE\nfalse\n", [1, 0]),
        ('x\n"1,234.5"\n2.5\n"1,000,000"\n', ["1234.5", "2.5", 10**6]),
        ("g;x\na;1.234,5\nb;2\u00a0000,5\nc;0,5\n", ["1234.5", "2000.5", "0.5"]),
        ("x\n1,234\n0,5\n", ["1.234", "0.5"]),
        ("x;y\n1,234;0,5\n2,345;7\n", ["1.234", "2.345"]),
        ("x;y\n1.234;0.5\n2.345;7\n", ["1.234", "2.345"]),
    ],
)
def test_what_the_numbers_mean(read, content, values):
    assert read(content, "x" if content.startswith("x;") else None).statistics == expected(*values)


@pytest.mark.parametrize(
    ("content", "column", "words"),
    [
        ("x\n1\nNA\n3\n", None, r"row 3.*missing \(NA\).*--drop-missing"),
        ("NA\n1\n2\n", None, "row 1.*missing"),
        ('""\n1\n2\n', None, "row 1.*missing"),
        ("a,NA\nb,1\nc,2\n", None, "row 1.*missing"),
        ("id,x\n1,NA\n2,1\n3,2\n", "x", "row 2.*missing"),
        ("id,x\na,\nb,1\nc,2\n", None, "row 2.*missing"),
        ("id,x\na,\n\nb,1\nc,2\n", None, "row 2.*missing"),
        ("a,b\n1,2\n3\n4\n5\n", "b", "row 3.*missing"),
        ("<0.5\n1\n2\n", None, "row 1.*'<0.5'"),
        ("Blood level\n< 0.5\n1\n2\n", None, "row 2.*'< 0.5'"),
        ("Blood level\nnot measured\n1\n2\n", None, "row 2.*not a number"),
        ("name,x\na,high\nb,1\nc,2\n", None, "row 2.*'high'"),
        ("x\nabc\n1\n2\n", None, "row 2.*not a number"),
        ("x\n1\nInf\n", None, "row 3.*not a number"),
        ("x\n1\n#DIV/0!\n2\n", None, "row 3.*#DIV/0!"),
        ("name,x\n,kg\na,1\nb,2\n", "x", "row 2.*'kg'"),
        ("2020\n1.5\n2\n", None, "row 1.*--column 2020"),
        ("name,2020\na,5\nb,7\n", None, "row 1.*--column 2020"),
        ("Sales\n2020\n1.5\n2\n", None, "row 2.*--column 2020"),
        ("0\n1.5\n-2\n", None, "row 1.*--column 0"),
        ("0\n12\n15\n", None, "row 1.*--column 0"),
        ("x\n1\n2\n3\n", "1", "no column '1'"),
        ("x\n1\n2\n3\n", "2", "no column '2'"),
        ("a,1\nb,2\nname,x\nc,3\n", "x", "no column 'x'"),
        ("id,x\n1,2\nid,x\n3,4\n", "x", "row 3.*repeated"),
        ("id,2020\n1,2\nid,2020\n3,4\n", "2020", "row 3.*repeated"),
        ('x\n"1,234"\n"5,678"\n', None, "row 2.*decimals or thousands"),
        ('x,note\n"1,234","1,2"\n"5,678","3,4"\n', "x", "row 2.*decimals or thousands"),
        ("x;note\n1,234;1,2\n5,678;none\n", "x", "row 2.*decimals or thousands"),
        ("x;y\n1.234;0,5\n987;1,5\n", "x", "row 2.*'1.234'.*decimals or thousands"),
        pytest.param("x;y\n" + "1.234;7\n" * 2000 + "2.345;0,5\n", "x", "decimals or thousands", id="late comma"),
        ("g;x\na;950\nb;1.250\n", "x", "row 3.*decimals or thousands"),
        ("x\n950\n1.250\n", None, "row 3.*decimals or thousands"),
        ("x\n1,5\n1.234\n", None, "row 3.*different marks"),
        ("1,5, 2,5", None, "row 1.*'1,5'"),
        ("1,5\n2,5\n", None, "no header"),
        ("x\n1 234\n2 345\n", None, "row 2.*not a number"),
        ("x\n1.5 2.5\n3.5 4.5\n", None, "row 2.*2 cells"),
        ("Weight, kg\n1,5\n2,5\n", "Weight", "one heading over decimal commas"),
        ("a,b\n1,2,5\n3,4,5\n", "b", "row 2.*3 cells"),
        ("name,x\nAnn,2,5\nBob,4,5\n", "x", "row 2.*3 cells"),
        ("name,x,note\nAnn,2,5,\nBob,4,,\n", "x", "row 2.*'2,5'"),
        ("a b c\n1 2 3\n4 6\n7 8 9\n", "b", "row 3.*2 cells"),
        ('name,x\na,1\n"b,2\nc,3\n', "x", "row 3.*quote"),
        ('name,x\na,1\n"b,2', "x", "row 3.*quote"),
        ('x,note\n1,"a\n2,b"\n3,c\n', "x", "row 2.*quote"),
        ('"x\n1\n2"\n3\n', None, "row 1.*quote"),
        pytest.param('x,note\n1,"a\n' + "2,b\n" * 40_000, "x", "row 2.*quote", id="long quote"),
        ("id,x\n# 1,5\n2,6\n", "x", "row 2.*comment"),
        ("name,x\na,1\nb,2\nSource: the lab,2026\n", "x", "row 4.*note"),
        ("name,x\na,1\n\nSecond group,\nb,2\n", "x", "row 4.*among the data"),
        ("name,x\na,1\nb,2\n,3\n", "x", "row 4.*total"),
        ("x\n1.5\n2\n4\n7.5\n", None, "row 5.*sum of the values"),
        ("id,x\n1,1\n2,5\nYhteensä,6\n", "x", "row 4.*summary"),
        ("t,x\ns,1\n0.5,3\n1.5,4\n", "x", "row 2.*'s'"),
        ("Title\n\n0\n1.5\n2.5\n", None, "row 3.*--column 0"),
        ("id,1\na,1.5\nb,2.5\n", None, "row 1.*--column 1"),
        ("450\n0.12\n0.15\n0.11\n0.20\n", None, "row 1.*--column 450"),
        (",5\n,7\n", None, "no header"),
        ("1,234\n", None, "row 1.*one number or more"),
        ("x\n1\n2\n3,Total\n", None, "row 4"),
        ("a,b\n1,2\n3,4\n", None, "--column"),
        ("id,y\n1,yes\n2,no\n", None, "--column"),
        ("age,gain\n31,1.2%\n27,0.4%\n", None, "--column"),
        ("age,level\n31,<0.5\n27,<0.5\n", None, "--column"),
        ("a,b\n1,2\n3,4\n", "c", "no column 'c'"),
        ("x,X ,x\n1,2,3\n", "x", "2 columns named"),
        ("x\n1\n".encode("utf-16-le"), None, "NUL"),
        (b"\x89PNG\r\n\x1a\n\x81", None, "not text"),
        ("", None, "no numbers"),
        ("x\n", None, "no numbers"),
    ],
)
def test_a_doubtful_file_is_refused(read, content, column, words):
    with pytest.raises(InputError, match=words):
        read(content, column)


LABELS = """Total|TOTAL:|Total (n=2)|Sub-total|Grand Total|A Total|Sum|Σ|Mean of x|Mean ± SD|Mean±SD|Group A mean
Average|Median|SD|S.D.|Std. Dev.|St. Dev|Standard error|SE|Min|Max.|Max of x|Max x|All patients|x̄|Monthly total amount
Minimum|Q1|N|n =|Count|Sample size|95% CI|Mittelwert|合計"""


@pytest.mark.parametrize("label", LABELS.replace("\n", "|").split("|"))
def test_a_summary_row_is_refused_wherever_it_stands(read, label):
    for order in (slice(None), slice(None, None, -1)):
        for names in ("abc", "123"):
            for place in range(4):
                rows = [[name, value] for name, value in zip(names, ["1.5", "-2", "0.25"], strict=True)]
                rows.insert(place, [label, "7"])
                with pytest.raises(InputError, match=f"row {place + 2}.*summary"):
                    read("\n".join(",".join(cells[order]) for cells in [["id", "x"], *rows]), "x")


def test_max_is_a_name_inside_a_long_table_and_a_summary_at_its_end(read):
    rows = [f"person {i},{i}.5" for i in range(30)]
    found = read("\n".join(["name,x", *rows[:9], "Max,4", *rows[9:]]))
    assert found.used == 31 and "Rows labelled 'Max' were read as data." in found.notes
    for lines in ([*rows, "Max,29.5"], ["Max,29.5", *rows], [*rows[:9], "SD,4", *rows[9:]]):
        with pytest.raises(InputError, match="summary"):
            read("\n".join(["name,x", *lines]))


def test_every_row_that_is_passed_over_is_reported(read):
    assert read("Sleep study\n\nname,x\n\na,1\n# checked\nb,NA\nc,2\n\nSource: lab\n\n", drop_missing=True).notes == [
        "Skipped the text in rows 1 ('Sleep study'), 6 ('# checked'), 10 ('Source: lab').",
        "Skipped empty rows 2, 4, 9.",
        "Used 2 values from column 'x'; left out 1 missing value.",
    ]
    assert read("1\n\n" * 14).notes == [
        "Skipped empty rows 2, 4, 6, 8, 10, 12, 14, 16, 18, 20 and 3 more.",
        "Used 14 values from row 1 on, with no header.",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("heading", ["Größe", "µg/l", "durée", "°C", "€"])
def test_encodings(read, encoding, heading):
    assert read(f"{heading}\tid\r\n1,5\ta\r\n-2\tb\r\n0,25\tc\r\n".encode(encoding), heading).statistics == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_an_accent_late_in_a_file_is_decoded(read, encoding):
    start = "name,x\n" + "a,1\n" * 16_382  # the accent straddles the end of the first block
    with pytest.raises(InputError, match="'Écart-type' looks like"):
        read((start + "Écart-type,0\n").encode(encoding))


def test_missing_values_are_left_out_on_request(read):
    for found in (
        read("id,x\n1,NA\n2,1.5\n3,\n4,-2\n5,#N/A\n6,0.25\n", "x", drop_missing=True),
        summarise([None, 1.5, float("nan"), Fraction(-2), Decimal("NaN"), "1/4"], WANTED, drop_missing=True),
    ):
        assert (found.statistics, found.missing) == (CLEAN, 3)
    with pytest.raises(InputError, match="row 3.*'<0.5'"):
        read("x\n1\n<0.5\n", drop_missing=True)
    with pytest.raises(InputError, match="Every value"):
        read("x\nNA\nNA\n", drop_missing=True)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ([1, 2], "index 1: 2 is not 0 or 1"),
        ([1.0, float("nan")], "index 1.*drop_missing=True"),
        ({0: [1], 1: [0]}, "column="),
        ([], "no values"),
        (3, "a file or a sequence"),
    ],
)
def test_a_bad_sequence_is_refused(data, words):
    with pytest.raises(InputError, match=words):
        evaluate("beta-binomial", alpha0=1, beta0=1, theta="1/2", data=data)


def test_the_command_counts_missing_values(tmp_path):
    (path := tmp_path / "data.csv").write_text("x\n1.5\nNA\n-2\n0.25\n")
    assert_refused(run("eval", "normal-gamma", *PRIOR, "--data", path), "row 3", "--drop-missing")
    answer = json.loads(run("eval", "normal-gamma", *PRIOR, "--data", path, "--drop-missing", "--json").stdout)
    assert (answer["values_used"], answer["values_missing"], answer["inputs"]["xbar"]) == (3, 1, "-1/12")


@pytest.mark.skipif(sys.platform == "win32", reason="there is no /dev/stdin")
def test_a_pipe_is_read():
    script = "from symevidence.numeric.data import summarise; print(summarise('/dev/stdin', {}).used)"
    assert subprocess.check_output([sys.executable, "-c", script], input=b"x\n1\n2\n").strip() == b"2"


def test_a_results_file_reports_what_it_passed_over(tmp_path):
    (path := tmp_path / "results.csv").write_bytes("Résultats\nx\tvalue\n1,5\t3\n2\t4\n".encode("utf-16"))
    result = check(path, "2*x")
    assert (result.passed, result.points, result.hints) == (True, 2, ["Skipped the text in row 1 ('Résultats')."])


def test_lists_of_weights():
    for typed in ("1,5,2", "1, 5, 2", "(1 5 2)", "1; 5; 2"):
        assert split_list(typed) == ["1", "5", "2"]
    for typed in ("1,5 2,5", "1,000,2,000", "0,05"):
        with pytest.raises(InputError, match="comma"):
            split_list(typed)
    assert_refused(run("combine", "distributions", "1,5, 2,5", "1,1,1,1"), "'1,5'", "point")


def test_memory_does_not_grow_with_the_file(tmp_path):
    def peak(count):
        (path := tmp_path / "data.csv").write_text("id,x\n" + "".join(f"{i},{i}.5\n" for i in range(count)))
        tracemalloc.start()
        try:
            assert summarise(path, WANTED, "x").statistics["mean"] == Fraction(count, 2)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(75_000) < 1.5 * peak(25_000)


def test_the_limits_on_text(read, monkeypatch):
    monkeypatch.setattr(text, "MAX_LINE", 20)
    with pytest.raises(InputError, match="row 1.*20 characters"):
        read("1.5 " * 6)
    monkeypatch.setattr(table, "MAX_BYTES", 5)
    with pytest.raises(InputError, match="limit of 5 bytes"):
        read("1\n2\n3\n")


def workbook(path, **named_rows):
    """A cell is a number, a text, or the rest of its XML in a tuple. Style 1 is a date."""

    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c r="{place}"{value[0] if isinstance(value, tuple) else f"><v>{value}</v>"}</c>'

    listed = links = ""
    with zipfile.ZipFile(path, "w") as archive:
        for i, (name, rows) in enumerate(named_rows.items(), 1):
            body = "".join(
                f'<row r="{r}">{"".join(cell(f"{c}{r}", v) for c, v in zip("BCD", row, strict=False))}</row>'
                for r, row in enumerate(rows, 1)
            )
            archive.writestr(f"xl/worksheets/sheet{i}.xml", f"<worksheet><sheetData>{body}</sheetData></worksheet>")
            listed += f'<sheet name="{name}" sheetId="{i}" r:id="r{i}"/>'
            links += f'<Relationship Id="r{i}" Type="{SCHEMA}/worksheet" Target="worksheets/sheet{i}.xml"/>'
        archive.writestr("xl/workbook.xml", f'<workbook xmlns:r="{SCHEMA}"><sheets>{listed}</sheets>{STALE}</workbook>')
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        book = f'<Relationship Id="r" Type="{SCHEMA}/officeDocument" Target="xl/workbook.xml"/>'
        archive.writestr("_rels/.rels", f"<Relationships>{book}</Relationships>")
        styles = '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
        archive.writestr("xl/styles.xml", f"<styleSheet>{styles}</styleSheet>")
    return path


SCHEMA = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
STALE = '<calcPr fullCalcOnLoad="1"/>'  # as programs write that do not calculate
DATE = (' s="1"><v>45000</v>',)


def test_a_workbook(tmp_path):
    rows = [[], ["Sleep study"], [], ["day", "x"], [DATE, 1.5], [DATE, ("><f>1-3</f><v>-2</v>",)], [DATE, "0.25"]]
    path = workbook(tmp_path / "data.XLSX", Notes=[["About the trial"]], Empty=[], Data=rows)
    for column in (None, "X"):
        found = summarise(path, WANTED, column)
        assert found.statistics == CLEAN and "Read the sheet 'Data', and not 'Notes', 'Empty'." in found.notes


def test_a_sheet_is_chosen_where_several_hold_data(tmp_path):
    path = workbook(tmp_path / "data.xlsx", May=[[2020], [7]], June=[[2020], [1.5], [-2], [0.25]])
    assert summarise(path, WANTED, "2020", sheet="june").statistics == CLEAN
    with pytest.raises(InputError, match="'May', 'June'.*--sheet"):
        summarise(path, WANTED, "2020")
    with pytest.raises(InputError, match="Did you mean 'June'"):
        summarise(path, WANTED, sheet="Jun")


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (DATE, "sheet 'Data', row 4.*2023-03-15"),
        ((' t="e"><f>1/0</f><v>#DIV/0!</v>',), "row 4.*#DIV/0!"),
        (("><f>B3*2</f><v/>",), "cell B4.*no saved value"),
        (("><f>B3*2</f><v>0</v>",), "cell B4.*no saved value"),
    ],
)
def test_a_cell_of_a_workbook_that_is_no_number(tmp_path, value, words):
    with pytest.raises(InputError, match=words):
        summarise(workbook(tmp_path / "data.xlsx", Data=[["x"], [1], [2], [value]]), WANTED, drop_missing=True)


def test_a_workbook_that_is_too_large_or_broken(tmp_path, monkeypatch):
    path = workbook(tmp_path / "data.xlsx", Data=[["x"], [1], [2]])
    for limit in ("MAX_CELLS", "MAX_UNPACKED_BYTES"):
        monkeypatch.setattr(sheets, limit, 2)
        with pytest.raises(InputError, match="more than 2 "):
            summarise(path, WANTED)
    path.write_text("x\n1\n")
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        summarise(path, WANTED)


NUMBERS = st.one_of(*(st.decimals(-3000, 3000, places=places) for places in (0, 1, 3)))
FLAWS = ["summary", "quote", "hash", "censored", "header again", "grouping", "no quotes"]


@settings(max_examples=400)
@given(st.lists(NUMBERS, min_size=2, max_size=6), st.data())
def test_any_way_of_saving_gives_the_clean_statistics_or_a_refusal(tmp_path_factory, values, data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    separator, mark, heading = pick(*",;\t| "), pick(".", ","), pick("x", "Größe", "gain (kg)", "2020")
    flaw, place = pick(*FLAWS, *[None] * 7), pick(*range(1, len(values) + 1))
    header, order = ["name", heading, "dose"], pick((0, 1), (1, 0), (0, 1, 2), (2, 1, 0))
    rows = [header, *([f"p{i}", str(value), "0.5"] for i, value in enumerate(values))]
    if flaw == "summary":
        rows.insert(place, [pick("Total", "SD", "Max", "N", "Mean of x"), "12", pick("", "3")])
    elif flaw == "header again":
        rows.insert(place, header)
    elif flaw == "censored":
        rows.insert(place, ["q", pick("<0.5", "NA", "", "high"), "0.5"])
    elif flaw == "grouping":
        rows[place][1] = f"{values[place - 1]:,.3f}"
    marks = str.maketrans(".,", mark + ".,".replace(mark, ""))
    rows = [[cells[i].translate(marks) for i in order] for cells in rows]
    quoting = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    csv.writer(saved := io.StringIO(), delimiter=separator, quoting=quoting).writerows(rows)
    lines = (saved.getvalue().replace('"', "") if flaw == "no quotes" else saved.getvalue()).splitlines()
    lines[place] = {"quote": '"', "hash": "# "}.get(flaw, "") + lines[place]
    lines[place:place] = pick([], [""], ["# checked"])
    lines[:0] = pick([], ["Trial of 2026", ""], ["Results"])
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    path.write_bytes(pick("\n", "\r\n").join(lines).encode(pick("utf-8", "utf-8-sig", "cp1252", "utf-16")))
    try:
        found = summarise(path, WANTED, pick(heading, heading.upper()))
    except InputError as error:
        assert flaw or "thousands" in str(error) or 2 * values[-1] == sum(values)
    else:
        if flaw == "hash" and found.used < len(values):  # taken for a comment
            assert f"p{place - 1}" in found.notes[0]
            del values[place - 1]
        assert found.statistics == expected(*values)
