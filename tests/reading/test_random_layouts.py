"""Whatever the layout, a table gives its true values or is refused."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

import chaosep as cs

EXAMPLES = 300
SPELLINGS = [
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M:%SZ",
    "%Y-%m-%dT%H:%M+02:00",
    "%Y/%m/%d %H:%M",
    "%d.%m.%Y %H:%M",
    "%d/%m/%Y %H:%M",
    "%m/%d/%Y %I:%M %p",
    "%d-%b-%Y %H:%M",
    "%d %B %Y %H:%M",
    "%Y%m%d%H%M",
]


def dated(step, spellings, names, first="2003-01-21"):
    """A clock whose columns spell dates, which are known but for their zone."""

    def clock(count):
        dates = pd.date_range(first, periods=count, freq=step)
        return dates.to_numpy(), [dates.strftime(each) for each in spellings], names

    return clock


def counted(first, step, spelling, name, numbered=False):
    def clock(count):
        times = first + step * np.arange(count)
        columns = [[format(each, spelling) for each in times]]
        if numbered:
            return times, [list(map(str, range(1, count + 1))), *columns], ["index", name]
        return times, columns, [name]

    return clock


def stopwatch(count):
    seconds = 55 + np.arange(count) / 4
    return seconds, [[f"{int(s // 60)}:{s % 60:06.3f}" for s in seconds]], ["elapsed"]


def time_of_day(count):
    hours = 20 + np.arange(count)
    return 3600 * hours, [[f"{hour % 24}:00:00" for hour in hours]], ["clock"]


CLOCKS = {
    "none": lambda count: (None, [], []),
    "seconds": counted(0, 0.02, ".2f", "t"),
    "short seconds": counted(0, 0.5, "g", "Time(s)"),
    "before a trigger": counted(-0.004, 0.001, ".3e", "time"),
    "counter": counted(1, 1, "d", "sample"),
    "years": counted(1871, 1, "d", "Year"),
    "unix": counted(1_700_000_000, 60, "d", "timestamp"),
    "counter and clock": counted(10, 0.25, ".2f", "time_s", numbered=True),
    "stopwatch": stopwatch,
    "date and clock": dated("7h", ["%Y-%m-%d", "%H:%M:%S"], ["Date", "Time"]),
    "year and month": dated("MS", ["%Y", "%m"], ["year", "month"], "1983-05"),
    "year, month and day": dated("D", ["%Y", "%m", "%d"], ["YYYY", "MM", "DD"]),
    "month by name": dated("MS", ["%Y", "%B"], ["year", "month"], "1983-05"),
    "all apart": dated("7h", ["%d", "%b", "%Y", "%H:%M"], ["day", "month", "year", "hour"]),
    "time of day": time_of_day,
    **{each: dated("MS", [each], ["month"], "1983-05") for each in ("%Y%m", "%Y-%m", "%b %Y")},
    **{each: dated("D", [each], ["date"]) for each in ("%Y%m%d", "%d.%m.%Y", "%m/%d/%y")},
    **{each: dated("7h", [each], ["when"]) for each in SPELLINGS},
}
DIALECTS = [",.", ";,", ";.", "\t.", "\t,", " .", " ,", "|.", ", .", "    ."]
TITLES = [
    "Pendulum, second attempt",
    "Exported on 2021-03-04 12:00",
    "# rate = 50 Hz",
    "% 3 sensors; 12 bits",
    "Gain{d}20",
    "Operator:{d}K. Ito",
    "2021",
    "-----",
    "",
]
FOOTERS = ["End of data", "# 2 warnings", "Rows written: 50", "=====", "", "{d}{d}"]
often_not = st.sampled_from([False, False, False, True])


@dataclass
class Layout:
    seed: int
    count: int
    channels: int
    spelling: str
    clock: str
    clock_last: bool
    dialect: str
    titles: list[str]
    header: str
    repeats_header: bool
    labels: bool
    hole: str | None
    quoted: bool
    trailing_delimiter: bool
    empty_rows: list[int]
    footers: list[str]
    line_end: str


layouts = st.builds(
    Layout,
    seed=st.integers(0, 1000),
    count=st.integers(20, 70),
    channels=st.integers(1, 5),
    spelling=st.sampled_from([".3f", ".4e", "+.2f", ".3g", ".0f"]),
    clock=st.sampled_from(["none"] * 5 + list(CLOCKS)),
    clock_last=often_not,
    dialect=st.sampled_from(DIALECTS),
    titles=st.lists(st.sampled_from(TITLES), max_size=3, unique=True),
    header=st.sampled_from(["names", "names", "none", "units", "comment"]),
    repeats_header=often_not,
    labels=often_not,
    hole=st.sampled_from([None] * 6 + ["", "NA", "NaN"]),
    quoted=often_not,
    trailing_delimiter=often_not,
    empty_rows=st.lists(st.integers(0, 19), max_size=2),
    footers=st.lists(st.sampled_from(FOOTERS), max_size=2),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
)


def written(layout):
    """The text, with its true values, times and names."""
    generator = np.random.default_rng(layout.seed)
    delimiter, decimal = layout.dialect[:-1], layout.dialect[-1]
    drawn = generator.normal(generator.choice([0, 200]), 30, (layout.channels, layout.count))
    columns = [[format(value, layout.spelling) for value in each] for each in drawn]
    values = np.array(columns, float).T
    if layout.hole or (layout.hole == "" and layout.channels > 1 and delimiter.strip(" ")):
        row = generator.choice([0, 7, -1])
        columns[-1][row], values[row, -1] = layout.hole, np.nan
    names = ["u", "flow", "p2", "EMG", "Höhe"][: layout.channels]
    table = [[name, "mV", *column] for name, column in zip(names, columns, strict=True)]
    if layout.labels:
        table.append(["state", "-", *generator.choice(["rest", "trial 3"], layout.count)])
    times, cells, headings = CLOCKS[layout.clock](layout.count)
    clock = [[name, "[s]", *column] for name, column in zip(headings, cells, strict=True)]
    table = table + clock if layout.clock_last and layout.header != "none" else clock + table

    def spelt(cell):
        cell = cell.replace(".", decimal) if cell.count(".") == 1 else cell
        return f'"{cell}"' if layout.quoted or (" " in cell and delimiter[0] == " ") else cell

    end = delimiter * layout.trailing_delimiter
    header, units, *body = [delimiter.join(map(spelt, r)) + end for r in zip(*table, strict=True)]
    head = {"none": [], "names": [header], "units": [header, units], "comment": [f"# {header}"]}
    body[12:12] = head[layout.header] * layout.repeats_header
    for row in layout.empty_rows:
        body.insert(row, "")
    mark = "# " * (layout.header == "comment")
    above = [mark + title.format(d=delimiter) for title in layout.titles]
    if layout.header == "none" and "2021" in above:  # nothing would tell it from a value
        above.remove("2021")
    below = [footer.format(d=delimiter) for footer in layout.footers]
    text = layout.line_end.join([*above, *head[layout.header], *body, *below])
    return text, values, times, names


def is_read(layout, path):
    text, values, times, names = written(layout)
    path.write_bytes(text.encode())
    try:
        data = cs.read(path, gaps="skip" if np.isnan(values).any() else "refuse")
    except cs.InputError:
        return False
    np.testing.assert_array_equal(data, values, text)
    assert layout.header == "none" or data.channel.values.tolist() == names, text
    if times is None:
        assert "time" not in data.coords, text
    elif times.dtype.kind == "M":
        np.testing.assert_array_equal(
            data.time + np.timedelta64(2 * ("+02:00" in text), "h"), times
        )
    else:
        np.testing.assert_allclose(data.time, times, atol=1e-12, rtol=0, err_msg=text)
    return True


def test_a_table_is_read_truly_or_refused_and_most_are_read(tmp_path):
    outcomes = Counter()

    @settings(max_examples=EXAMPLES)
    @given(layouts)
    def check(layout):
        outcomes[is_read(layout, tmp_path / "table.txt")] += 1

    check()
    assert outcomes[True] > 0.9 * outcomes.total()
