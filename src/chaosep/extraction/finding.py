"""From centred mixtures to their sources: the cleaning, the search, the taps and the test."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.extraction import dirt, significance, taps
from chaosep.extraction.channels import Channels, samples_of, unit
from chaosep.extraction.dirt import Cleaning
from chaosep.extraction.neighbours import Candidate, Search, assess
from chaosep.extraction.options import ExtractOptions
from chaosep.extraction.refining import despite_drift, without_rare_events
from chaosep.extraction.search import search, search_frame
from chaosep.extraction.significance import LEAST_GAIN, LEVEL

RUNNERS_UP = 3
_MOST_SOURCES = 8  # unasked
# A filter raises the gain of most sources somewhat, so removing drift must do much more.
_FOR_SETTING_ASIDE, _FOR_DRIFT = 1.15, 2.5  # times the gain without
_BEYOND_DOUBT = {False: 12.0, True: 2.0}  # gains in dB that no dirt, or no drift, would leave


@dataclass(frozen=True)
class Source:
    channels: Channels
    candidate: Candidate
    p_value: float = math.nan
    size: float = 1.0  # of the output

    @property
    def output(self) -> Array:
        return self.channels.white @ self.candidate.direction

    @property
    def weights(self) -> Array:
        """(tap, channel)"""
        weights = self.size * self.candidate.direction @ self.channels.unmixing
        return weights.reshape(self.channels.taps, -1)

    @property
    def is_found(self) -> bool:
        return self.p_value < LEVEL


@dataclass(frozen=True)
class Findings:
    cleaning: Cleaning
    sources: list[Source]
    others: list[Source] = field(default_factory=list)
    wants_taps: bool = False
    may_have_more: bool = False
    threshold: float | None = None


def find(values: Array, missing: Array, options: ExtractOptions) -> Findings:
    plain = dirt.no_cleaning(missing)
    channels = Channels.of(plain.applied(values), plain.kept)
    if channels.rank < 2:
        raise InputError("extraction needs two channels that vary and differ by more than a factor")
    if options.components != "auto" and options.components > channels.rank:
        raise InputError(
            f"components={options.components} exceeds the rank of the data, {channels.rank}"
        )
    if options.method == "search":
        return _by_scores(values, plain, channels, options)
    cleaning, best = _cleanest(values, plain, Search(channels))
    return _Sources(values, cleaning, best, options).findings()


def _by_scores(
    values: Array, plain: Cleaning, channels: Channels, options: ExtractOptions
) -> Findings:
    samples = samples_of(plain.applied(values)[plain.kept])
    unmixing, threshold = search(search_frame(samples, options), samples.centred, options)
    sources: list[Source] = []
    for row in unmixing:
        candidate = assess(channels, channels.direction_of(row))
        size = float(np.linalg.norm(channels.basis @ row))  # 1, unless the search did not whiten
        sources.append(_tested(Source(channels, candidate, size=size), sources, options))
    return Findings(plain, sources, threshold=threshold)


def _cleanest(values: Array, cleaning: Cleaning, best: Search) -> tuple[Cleaning, Search]:
    """The mildest cleaning whose search no other clearly beats."""
    for other in dirt.suspected(values, cleaning.missing):
        adds_filter = other.drift_period != cleaning.drift_period
        if best.next_gain > _BEYOND_DOUBT[adds_filter]:
            continue
        rival = Search(Channels.of(other.applied(values), other.kept))
        needed = best.next_gain * (_FOR_DRIFT if adds_filter else _FOR_SETTING_ASIDE)
        has_room = rival.channels.rank >= best.channels.rank
        if has_room and rival.next_gain > max(needed, LEAST_GAIN / 2):
            cleaning, best = other, rival
    return cleaning, best


def _tested(source: Source, earlier: list[Source], options: ExtractOptions) -> Source:
    """Apart from the earlier sources, or else the refit would find one of those again."""
    if not options.test:
        return source
    channels, own = source.channels, source.candidate
    frame = channels.beside([e.candidate.direction for e in earlier if e.channels is channels])
    rest = replace(own, direction=unit(own.direction @ frame))
    chance = significance.p_value(channels.within(frame), rest, options.seed)
    return replace(source, p_value=chance)


class _Sources:
    """The neighbour method's, under one cleaning."""

    def __init__(
        self, values: Array, cleaning: Cleaning, search: Search, options: ExtractOptions
    ) -> None:
        self._values, self._cleaning, self._options = values, cleaning, options
        self._search, self._single = search, search.channels
        usual = taps.usual_taps(*self._single.white.shape)
        self._taps = usual if options.taps in ("auto", 1) else int(options.taps)

    def findings(self) -> Findings:
        options, search = self._options, self._search
        is_open = options.components == "auto"
        sources: list[Source] = []
        most = min(_MOST_SOURCES, self._single.rank) if is_open else int(options.components)
        for _ in range(most):
            if is_open and sources and search.next_gain < LEAST_GAIN:
                break
            search.advance()
            source = self._with_taps(self._refined(search.found[-1]))
            sources.append(_tested(source, sources, options))
        sources.sort(key=lambda each: -each.candidate.gain)
        others = [Source(self._single, each) for each in search.runners_up(RUNNERS_UP)]
        if is_open and options.test:
            passed = [each for each in sources if each.is_found] or sources[:1]
            others = [each for each in sources if all(each is not one for one in passed)] + others
            sources = passed
        wants_taps = self._wants_taps(sources[0].candidate)
        return Findings(self._cleaning, sources, others, wants_taps, may_have_more=not is_open)

    def _refined(self, source: Candidate) -> Candidate:
        single, period = self._single, self._cleaning.drift_period
        if len(self._search.found) > 1:  # these would lead back to the first source
            return source
        if not period:
            return without_rare_events(single, source, single)
        mild = replace(self._cleaning, drift_period=len(self._values) / dirt.SLOW_CYCLES)
        wide = Channels.of(mild.applied(self._values), mild.kept)
        source = without_rare_events(single, source, wide)
        calm = replace(self._cleaning, drift_period=None).applied(self._values)
        return despite_drift(single, source, dirt.leaked_drift(calm, period))

    @cached_property
    def _tapped(self) -> Channels:
        return Channels.of(self._cleaning.applied(self._values), self._cleaning.kept, self._taps)

    def _with_taps(self, source: Candidate) -> Source:
        single, asked = self._single, self._options.taps
        if asked != 1 and self._taps > 1:
            other = taps.filtered(single, source, self._tapped)
            if asked != "auto" or taps.is_better(single, source, self._tapped, other):
                return Source(self._tapped, other)
        return Source(single, source)

    def _wants_taps(self, source: Candidate) -> bool:
        is_open = self._options.taps == 1 and self._taps > 1 and self._options.test
        return is_open and taps.would_help(self._single, source, self._tapped)
