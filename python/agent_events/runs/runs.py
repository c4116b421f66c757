"""Where the runs of a log begin and end, and how each turned out."""

from __future__ import annotations

from enum import StrEnum

from .activities import Activity, End, Other, Start


class Outcome(StrEnum):
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CUT_OFF = "cut_off"
    UNKNOWN = "unknown"  # the log marks no end: Apex, or a trajectory file that stops early


class Runs:
    """`outcomes` holds each run's outcome, were the log to stop here. Families may be interleaved."""

    def __init__(self) -> None:
        self.outcomes: list[Outcome] = []
        self.latest = Outcome.UNKNOWN  # of the run that the last activity belongs to
        self.end: End | None = None  # of that run
        self._open: dict[str | None, int] = {}

    def awaits_end(self, family: str | None = None) -> bool:
        return family in self._open and self.outcomes[self._open[family]] is Outcome.CUT_OFF

    def add(self, activity: Activity, family: str | None = None) -> None:
        if type(activity) is Other:
            return
        starts = type(activity) is Start
        if family not in self._open or (starts and self.awaits_end(family)):
            self._open[family] = len(self.outcomes)
            self.outcomes.append(Outcome.UNKNOWN)
        run, self.end = self._open[family], None
        if starts:
            self.outcomes[run] = Outcome.CUT_OFF
        elif type(activity) is End:
            self.outcomes[run] = Outcome.SUCCEEDED if activity.success else Outcome.FAILED
            self.end = activity
            del self._open[family]
        self.latest = self.outcomes[run]
