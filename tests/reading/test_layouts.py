"""Tables as instruments and archives lay them out."""

import numpy as np
import pandas as pd
import pytest

import chaosep as cs

VALUES = np.random.default_rng(3).normal(size=(48, 3)).round(3)
MONTHS = pd.date_range("1977", periods=48, freq="MS")


def lines(pattern, **series):
    """A line for each row of the values, which are x, y and z. k counts the rows."""
    return [
        pattern.format(k=k, x=x, y=y, z=z, **{name: each[k] for name, each in series.items()})
        for k, (x, y, z) in enumerate(VALUES)
    ]


@pytest.fixture
def read(tmp_path):
    def written(rows, **options):
        (tmp_path / "table.txt").write_text("\n".join(rows), encoding="utf-8")
        return cs.read(tmp_path / "table.txt", **options)

    return written


LAYOUTS = {
    "a nameless clock behind": (lines("{k} {x} {y} {t}", t=1.6e12 + 8 * np.arange(48)), "23", 8),
    "a named clock behind": (
        ["a,b,host", *lines("{x},{y},{t}", t=1_650_000_000 + 2 * np.arange(48))],
        "ab",
        2,
    ),
    "a counter among the channels": (["a,packet,b", *lines("{x},{k},{y}")], "ab", 1),
    "names in two rows": (
        ["No.;Time;wrist;;", ";;a;b;c", "", *lines("{k};{t:.3f};{x};{y};{z}", t=np.arange(48) / 8)],
        "abc",
        0.125,
    ),
    "a rate above the names": (
        ["Forces,,,", "250,,,", "Frame,Sub Frame,a,b", ",,N,N", *lines("{k},0,{x},{y}")],
        "ab",
        1,
    ),
    "a name to spare": (["Gain\t2\t2", "X\ta\tb\tNote", *lines("\t{x}\t{y}")], "ab", None),
    "settings beside the names": (["a,b,t0,dt", "V,V,0.5,2e-6", *lines("{x},{y},")], "ab", None),
    "flags behind some rows": (lines("{k} {x} {f}", f=[""] * 44 + ["P"] * 4), "2", 1),
    "a header on every page": (
        np.insert(np.array(lines("{k} {x} {y}"), object), [0, 15, 30], "day a b"),
        "ab",
        1,
    ),
    "a clock in single quotes": (
        ["'Clock','a'", "'m:s','mV'", *lines("'2:{t:06.3f}',{x}", t=np.arange(48) / 500)],
        "a",
        0.002,
    ),
    "a line break in a cell": (
        ["a,note,b", *lines('{x},"{n}",{y}', n=["fine", 'moved,\nthen ""lost""\n1,2'] * 24)],
        "ab",
        None,
    ),
    "names and units in comments": (["# t a b", "# s mV mV", *lines("{k} {x} {y}")], "ab", 1),
    "an empty cell above the names": (["Pulse", '""', "a", *lines("{x}")], "a", None),
    "numbered labels between tabs": (["part\ta", *lines("trial {k}\t{x}")], "a", None),
}


@pytest.mark.parametrize(("rows", "names", "step"), LAYOUTS.values(), ids=list(LAYOUTS))
def test_the_channels_and_their_time_are_found(read, rows, names, step):
    data = read(rows)
    np.testing.assert_array_equal(data, VALUES[:, : len(names)])
    assert data.channel.values.tolist() == list(names)
    if step is None:
        assert "time" not in data.coords
    else:
        np.testing.assert_allclose(np.diff(data.time), step)


def test_a_first_row_of_whole_numbers_is_data(read):
    data = read(["t,a", "0,1", *lines("{t},{x}", t=np.arange(1, 49) / 2)])
    np.testing.assert_array_equal(data[:, 0], [1, *VALUES[:, 0]])


def test_a_slow_measurement_beside_a_clock_is_a_channel(read):
    warming = (18 + np.arange(48) / 30).round(1)
    data = read(["time,T,a", *lines("{k},{T},{x}", T=warming)])
    np.testing.assert_array_equal(data, np.c_[warming, VALUES[:, 0]])


@pytest.mark.parametrize("header", [[], ["year month fraction a"], ["anno mese quota a"]])
def test_a_date_that_is_given_twice_is_no_channel(read, header):
    data = read(header + lines("{d:%Y %m} {f:.3f} {x}", d=MONTHS, f=1977.04 + np.arange(48) / 12))
    np.testing.assert_array_equal(data, VALUES[:, :1])
    np.testing.assert_array_equal(data.time, MONTHS)


@pytest.mark.parametrize("header", ["1977 1980", " ".join(["Year", *MONTHS[:12].strftime("%b")])])
def test_a_row_for_each_year_is_one_monthly_series(read, header):
    years = VALUES[:, 0].reshape(4, 12).tolist() * 5
    rows = [" ".join(map(str, [1977 + k, *months])) for k, months in enumerate(years)]
    data = read([header, *rows, "-999", "made up"])
    np.testing.assert_array_equal(data[:, 0], np.ravel(years))
    np.testing.assert_array_equal(data.time, pd.date_range("1977", periods=240, freq="MS"))


def test_a_month_may_be_a_word_in_a_column_of_its_own(read):
    days = pd.date_range("1999-12-01", periods=48)
    data = read(lines("{d:%d %b %Y} {x}", d=days))
    np.testing.assert_array_equal(data, VALUES[:, :1])
    np.testing.assert_array_equal(data.time, days)


def test_an_hour_may_stand_beside_the_date_and_a_total_below(read):
    hours = pd.date_range("2015-06-01", periods=48, freq="h")
    data = read(["date,hour,a", *lines("{d:%Y-%m-%d,%H},{x}", d=hours), "Total,,4.5"])
    np.testing.assert_array_equal(data, VALUES[:, :1])
    np.testing.assert_array_equal(data.time, hours)


def test_a_smooth_signal_in_the_first_column_is_no_clock(read):
    assert (
        read([f"{x} {k % 7}" for k, x in enumerate(np.sin(np.arange(40_000) / 6000))]).shape[1] == 2
    )


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["48", *lines("{x}")], "header_row"),
        (["450 550", *lines("{x} {y}")], "header_row"),
        (["a", "about 0.5", *lines("{x}")], "'about 0.5' is not a number"),
        (["a,ramp", *lines("{x},{r}", r=np.arange(48) / 4)], "give time"),
    ],
)
def test_what_may_be_read_in_two_ways_is_refused(read, rows, message):
    with pytest.raises(cs.InputError, match=message):
        read(rows)


def test_uneven_ages_are_refused(read):
    with pytest.raises(cs.InputError, match="uneven"):
        read(["Age (ka),d18O", *lines("{t:.3f},{x}", t=np.cumsum(VALUES[:, 1] ** 2 + 0.1))])


def test_a_missing_time_is_named(read):
    with pytest.raises(cs.InputError, match="time is missing at row 6"):
        read(["t,a", *lines("{t},{x}", t=[0, 1, 2, 3, "NA", *range(5, 48)])])


def test_missing_values_in_the_first_rows_are_not_taken_for_names(read):
    rows = ["t,a,b", *(f"{k},NA,NA" for k in (-3, -2, -1)), *lines("{k},{x},{y}")]
    with pytest.raises(cs.InputError, match=r"row 2, column 2 \('a'\).* missing"):
        read(rows)
    np.testing.assert_array_equal(read(rows, gaps="skip")[3:], VALUES[:, :2])


@pytest.mark.parametrize(
    ("comment", "marker"), [("# no data = -7.5", "-7.5"), ("", "-999"), ("", "9999.9")]
)
def test_a_marker_is_a_missing_value(read, comment, marker):
    rows = [comment, *lines("{x}"), marker]
    with pytest.raises(cs.InputError, match=f"row 50.* {marker} is taken to mark"):
        read(rows)
    assert read(rows, missing="none")[-1] == float(marker)


def test_numbers_beside_the_word_missing_in_the_body_mark_nothing(read):
    data = read(["a,b", "9.5,missing", *lines("{x},{y}")], gaps="skip")
    np.testing.assert_array_equal(data[:, 0], [9.5, *VALUES[:, 0]])


def test_two_tables_need_a_choice(read):
    rows = ["[Zones]", *["1\t0\t2"] * 12, "[Beats]", *lines("{x}")]
    with pytest.raises(cs.InputError, match="skip_rows as 1 or 14"):
        read(rows)
    np.testing.assert_array_equal(read(rows, skip_rows=14), VALUES[:, :1])


def test_all_that_is_not_used_is_reported(read):
    reading = read(["Run 7", "t,a,site", "s,V,", *lines("{k},{x},north"), "Total: 48"]).reading
    assert "rows 1, 3, 52 are left out" in reading
    assert "column t is taken as time" in reading
    assert "column site holds no series of numbers" in reading


@pytest.mark.parametrize("pair", [["0,987", '1,"1,204"'], ["0\t987", "1\t1,204"]])
def test_a_comma_that_may_separate_thousands_is_not_guessed_at(read, pair):
    with pytest.raises(cs.InputError, match="'1,204' may have a decimal comma or a thousands"):
        read(pair * 15)


def test_the_heading_shows_whether_a_space_separates_thousands(read):
    rows = [f"{k} 250.5" for k in range(1, 49)]
    assert read(["n level", *rows])[0].item() == 250.5
    assert read(["level", *rows])[0].item() == 1250.5


def test_prose_is_no_table(read):
    with pytest.raises(cs.InputError, match="numbers"):
        read(["Written in 2019 by us", *["and so on, at length"] * 9])
