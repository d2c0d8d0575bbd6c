"""Rain rates from ECMWF's total precipitation, which files sum over different periods."""

from bisect import bisect_left
from datetime import datetime, timedelta
from functools import cached_property
from itertools import pairwise

import numpy as np

from superspecies.model.weather.fields import Array
from superspecies.model.weather.series import Series

HOUR = timedelta(hours=1)
_PAIRS_TO_JUDGE = 12


class Precipitation:
    """ERA5 sums over the hour before each time; IFS from the start of the forecast."""

    def __init__(self, totals_mm: Series) -> None:
        self._totals = totals_mm

    @cached_property
    def accumulated(self) -> bool:
        """Both kinds carry the same labels, but only a running total never falls."""
        votes: list[bool] = []
        for before, after in pairwise(self._totals.times):
            if self._start(before) == self._start(after):
                change = self._change_mm(before, after)
                if (np.abs(change) > 0).any():
                    votes.append(_only_rises(change))
            if len(votes) == _PAIRS_TO_JUDGE:
                break
        if not votes:  # one step from each of many forecasts, or no rain at all
            last = self._totals.times[-1]
            return self._start(last) not in (None, last)
        return 2 * sum(votes) > len(votes)

    def require(self, first: datetime, last: datetime) -> None:
        begins = self._totals.times[0]
        self._totals.require(first, last, lead=max(HOUR, begins - (self._start(begins) or begins)))

    def rate_mm_h(self, time: datetime) -> Array:
        """The mean rate over the period that the next record closes."""
        self.require(time, time)
        totals, period = self._totals, HOUR
        index = bisect_left(totals.times, time)
        end = totals.times[index]
        if self.accumulated and index == 0 and self._start(end) in (None, end):
            index, end = 1, totals.times[1]  # the first record closes no known period
        amount_mm = totals.on_grid(end).astype(np.float64)
        if self.accumulated:
            before, start = totals.times[max(index - 1, 0)], self._start(end)
            if start is not None and (index == 0 or start != self._start(before)):
                period = max(end - start, HOUR)
            else:
                period = end - before
                # Files that do not date their forecasts show a restart only by a fall.
                if start is not None or _only_rises(self._change_mm(before, end)):
                    amount_mm -= totals.on_grid(before)
        return np.maximum(amount_mm, 0) / (period / HOUR)

    def _start(self, time: datetime) -> datetime | None:
        return self._totals.records[time][0].forecast_start

    def _change_mm(self, before: datetime, after: datetime) -> Array:
        """Over the files' whole area, where rain is surest to show, if they share a grid."""
        records = [self._totals.records[time][0] for time in (before, after)]
        old, new = (record.read() for record in records)
        if old.shape != new.shape:  # never over one band alone, or ranks could judge differently
            old, new = (r.interpolated(r.variable.to_domain).astype(np.float64) for r in records)
        return new - old


def _only_rises(change: Array) -> bool:
    """True also for the slight falls that packing leaves in a running total."""
    return bool(-change[change < 0].sum() <= 0.1 * change[change > 0].sum())
