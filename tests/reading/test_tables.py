import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chaosep as cs

VALUES = np.random.default_rng(0).normal(size=(60, 2)).round(4)
TIME = np.arange(60) / 4


def rows(time=TIME, header=("time", "a", "b")):
    body = [[str(t), *map(str, row)] for t, row in zip(time, VALUES, strict=True)]
    return [list(header), *body] if header else body


def read(tmp_path, table, name="data.csv", **options):
    text = table if isinstance(table, str) else "\n".join(map(",".join, table))
    (tmp_path / name).write_text(text, encoding="utf-8")
    return cs.read(tmp_path / name, **options)


@given(
    dialect=st.sampled_from(
        [
            (",", "."),
            (";", ","),
            (";", "."),
            ("\t", ","),
            ("   ", "."),
            (" ", ","),
            (", ", "."),
            ("|", "."),
        ]
    ),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    above=st.sampled_from(
        [[], ["Run 12 of 2024"], ["# made by hand", ""], ["Title", "rate: 4 Hz", ""]]
    ),
    header=st.sampled_from([("time", "a", "b"), ("TIME", "a", "b"), None]),
    turned=st.booleans(),
    quoted=st.booleans(),
    below=st.sampled_from([[], ["", ""], ["End of data"]]),
)
def test_every_way_of_saving_gives_the_same(
    tmp_path_factory, dialect, end, encoding, above, header, turned, quoted, below
):
    table = rows(header=header)
    table = list(zip(*table, strict=True)) if turned else table
    lines = [
        dialect[0].join(f'"{cell}"' if quoted else cell for cell in row).replace(".", dialect[1])
        for row in table
    ]
    path = tmp_path_factory.mktemp("table") / "data.txt"
    path.write_bytes(end.join([*above, *lines[:2], "", *lines[2:], *below]).encode(encoding))
    data = cs.read(path)
    np.testing.assert_array_equal(data, VALUES)
    np.testing.assert_array_equal(data.time, TIME)
    assert data.channel.values.tolist() == ["a", "b"] or not header


@pytest.mark.parametrize(
    "spelling", ["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%Y-%m-%dT%H:%M:%SZ"]
)
@pytest.mark.parametrize("step", ["D", "MS"])
def test_dates_are_the_coordinate_and_months_are_even(tmp_path, spelling, step):
    dates = pd.date_range("2001-01-01", periods=60, freq=step)
    data = read(tmp_path, rows(dates.strftime(spelling), ("when", "a", "b")))
    np.testing.assert_array_equal(data.time, dates)
    np.testing.assert_array_equal(data, VALUES)


def test_time_in_several_columns_and_row_numbers(tmp_path):
    dates = pd.date_range("2001-01-01 22:00", periods=60, freq="10min")
    data = read(
        tmp_path,
        rows(
            [f"{k},{d:%Y-%m-%d,%H:%M}" for k, d in enumerate(dates)], ("", "Date", "Time", "a", "b")
        ),
    )
    np.testing.assert_array_equal(data.time, dates)
    np.testing.assert_array_equal(data, VALUES)
    months = pd.date_range("2001", periods=60, freq="MS")
    np.testing.assert_array_equal(
        read(tmp_path, rows(months.strftime("%Y,%m"), ("Year", "Month", "a", "b"))).time, months
    )
    assert np.diff(read(tmp_path, rows(dates.strftime("%H:%M:%S"))).time).tolist() == [600] * 59


def test_what_is_and_is_not_time(tmp_path):
    temperature = np.sin(np.arange(60)).round(3)
    assert read(tmp_path, rows(temperature, ("T", "a", "b"))).shape == (60, 3)
    assert read(tmp_path, rows(), time="none").shape == (60, 3)
    assert read(tmp_path, rows((np.arange(60) / 30).round(2))).shape == (60, 2)
    np.testing.assert_array_equal(read(tmp_path, rows(-TIME)), VALUES[::-1])


def test_headers_of_other_kinds(tmp_path):
    pd.DataFrame(VALUES).to_csv(tmp_path / "pandas.csv")
    np.testing.assert_array_equal(cs.read(tmp_path / "pandas.csv"), VALUES)
    np.savetxt(tmp_path / "numpy.txt", VALUES, header="u v")
    assert cs.read(tmp_path / "numpy.txt").channel.values.tolist() == ["u", "v"]
    with_units = [rows()[0], ["s", "mV", "mV"], *rows(header=None)]
    np.testing.assert_array_equal(read(tmp_path, with_units, column=["B"]), VALUES[:, 1:])
    np.testing.assert_array_equal(read(tmp_path, with_units, column=[2]), VALUES[:, :1])


def test_one_column_with_commas_needs_a_hint(tmp_path):
    text = "\n".join(f"{k % 7},{k % 5}" for k in range(60))
    with pytest.raises(cs.InputError, match="decimal comma"):
        read(tmp_path, text)
    assert (
        read(tmp_path, text, decimal=",")[1].item() == read(tmp_path, "x\n" + text)[1].item() == 1.1
    )
    assert (
        read(tmp_path, text, decimal=".").shape == read(tmp_path, "x,y\n" + text).shape == (60, 2)
    )


@pytest.mark.parametrize("row", ['1.5,"1,234.5"', "1,5;1.234,5", "1,5;1 234,5"])
def test_thousands_separators(tmp_path, row):
    assert read(tmp_path, f"{row}\n" * 20)[0].values.tolist() == [1.5, 1234.5]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes only"])
    sheet = book.create_sheet("Run 1")
    dates = pd.date_range("2001", periods=60, freq="h")
    for row in [
        ["A title"],
        [],
        ["When", "a", "b"],
        *([t, *v] for t, v in zip(dates, VALUES, strict=True)),
    ]:
        sheet.append(row)
    book.save(tmp_path / "data.XLSX")
    data = cs.read(tmp_path / "data.XLSX")
    np.testing.assert_array_equal(data, VALUES)
    np.testing.assert_array_equal(data.time, dates)


def damaged(row, column, cell):
    table = rows()
    table[row - 1][column - 1] = cell
    return table


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (damaged(9, 3, "oops"), r"data.csv: row 9, column 3 \('b'\): 'oops' is not a number"),
        (damaged(2, 2, "oops"), "row 2, column 2"),
        ("a,b\n1.5,about 2.5\n" + "3.5,1\n4,2\n" * 20, "row 2, column 2"),
        ("a;b\n" + "1;3.5 mV\n0;4 mV\n" * 20, "row 2, column 2"),
        (damaged(61, 3, "1.2.3"), "row 61, column 3"),
        (damaged(9, 2, ""), "row 9, column 2 .* missing"),
        (damaged(9, 2, "#N/A"), "row 9, column 2 .* missing"),
        (damaged(9, 2, "1,2"), "row 9 has 4 cells"),
        (rows()[:20] + rows()[21:], "uneven at row 21"),
        (rows(header=None)[:20] + rows(header=None)[21:], "uneven at row 21"),
        (rows()[:21] + rows()[20:], "uneven at row 22"),
        ("x\n1.5\n2.5\nn/a\n" + "3.5\n" * 20, "row 4, column 1"),
        (rows(pd.date_range("2001", periods=60).strftime("%d/%m/%Y"))[:9], "day_first"),
        ("", "no data"),
        ("only\nwords\nhere", "no column of numbers"),
        ([["1.5"] * 50] * 40, "give channels"),
    ],
)
def test_errors_say_where(tmp_path, table, message):
    with pytest.raises(cs.InputError, match=message):
        read(tmp_path, table)


def test_a_gap_can_be_accepted_but_is_reported(tmp_path):
    assert (
        "1 uneven steps ignored" in read(tmp_path, rows()[:20] + rows()[21:], uneven=True).reading
    )


@pytest.mark.parametrize("last", ["1", "−1"], ids=["at once", "cell by cell"])
def test_every_digit_is_kept(tmp_path, last):
    values = np.random.default_rng(0).normal(size=500) * np.geomspace(1e-20, 1e20, 500)
    text = "\n".join([*map(np.format_float_positional, values), last])
    np.testing.assert_array_equal(read(tmp_path, text).values[:-1, 0], values)


def test_a_point_among_decimal_commas_is_not_guessed_at(tmp_path):
    lines = [";".join(row).replace(".", ",") for row in rows()]
    lines[30] = "7,25;1.234;0,5"
    with pytest.raises(cs.InputError, match=r"row 31, column 2 .* with a decimal comma"):
        read(tmp_path, "\n".join(lines))


def test_a_twelve_hour_clock_passes_noon_and_midnight(tmp_path):
    clock = pd.date_range("2001-01-01 11:00", periods=60, freq="20min").strftime("%I:%M %p")
    np.testing.assert_array_equal(read(tmp_path, rows(clock)).time, 39_600 + 1200 * np.arange(60))


@pytest.mark.parametrize("delimiter", ["\t", ",", " "])
def test_true_minus_signs_are_not_taken_for_another_encoding(tmp_path, delimiter):
    values = np.c_[-abs(VALUES), np.arange(60) % 7]
    text = "\n".join(delimiter.join(map(str, row)) for row in values).replace("-", "−")
    np.testing.assert_array_equal(read(tmp_path, text), values)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_signs_in_a_header_survive(tmp_path, encoding):
    text = "\n".join(map(",".join, rows(header=("t", "±°C", "Höhe"))))
    (tmp_path / "a.csv").write_text(text, encoding)
    assert cs.read(tmp_path / "a.csv").channel.values.tolist() == ["±°C", "Höhe"]
