"""How the recurrence tools differ in what they count."""

import functools
import math
from dataclasses import dataclass
from typing import Literal

ConventionName = Literal["crptoolbox", "julia", "crqa", "pyrqa", "pyunicorn", "accrqa"]


@dataclass(frozen=True)
class Convention:
    """A Theiler window w covers |i − j| < w. It always removes diagonal lines."""

    inclusive: bool  # a distance equal to the threshold is a recurrence
    theiler: int  # the default window
    cuts_verticals: bool  # the window is also out of vertical lines and of RR's numerator
    shrinks_area: bool = False  # and out of RR's denominator
    main_in_lines: bool = True  # without a window, the main diagonal is a line
    main_in_longest: bool = True
    rounds_input: bool = False  # to single precision

    def radius(self, threshold: float) -> float:
        """The largest distance that is a recurrence. At a threshold of 0, equal states recur."""
        return threshold if self.inclusive else math.nextafter(threshold, 0)

    def threshold(self, radius: float) -> float:
        return radius if self.inclusive else math.nextafter(radius, math.inf)

    def cut(self, theiler: int) -> int:
        """The window that applies to vertical lines and to the number of recurrences."""
        return theiler if self.cuts_verticals else 0

    def area_window(self, theiler: int) -> int:
        """The window that applies to the denominator of RR."""
        return theiler if self.shrinks_area else 0


CONVENTIONS: dict[ConventionName, Convention] = {
    "crptoolbox": Convention(inclusive=False, theiler=1, cuts_verticals=True, shrinks_area=True),
    "julia": Convention(inclusive=True, theiler=1, cuts_verticals=True, shrinks_area=True),
    "crqa": Convention(inclusive=True, theiler=0, cuts_verticals=True),
    "pyrqa": Convention(inclusive=False, theiler=1, cuts_verticals=False),
    "pyunicorn": Convention(
        inclusive=False, theiler=0, cuts_verticals=False, main_in_lines=False, rounds_input=True
    ),
    "accrqa": Convention(inclusive=True, theiler=0, cuts_verticals=False, main_in_longest=False),
}


@functools.lru_cache  # every window asks again
def cells_outside(shape: tuple[int, int], theiler: int) -> int:
    """The number of cells with |i − j| ≥ theiler."""
    if theiler == 0:
        return shape[0] * shape[1]

    def triangle(side: int) -> int:
        return max(side, 0) * (side + 1) // 2

    return sum(triangle(a - theiler) - triangle(a - theiler - b) for a, b in (shape, shape[::-1]))
