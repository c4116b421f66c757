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
    """`outcomes` holds each run's outcome, were the log to stop here."""

    def __init__(self) -> None:
        self.outcomes: list[Outcome] = []
        self.end: End | None = None  # of the last run

    @property
    def latest(self) -> Outcome:
        return self.outcomes[-1] if self.outcomes else Outcome.UNKNOWN

    def add(self, activity: Activity) -> None:
        if type(activity) is Other:
            return
        starts = type(activity) is Start
        if self.end or not self.outcomes or (starts and self.latest is Outcome.CUT_OFF):
            self.outcomes.append(Outcome.UNKNOWN)
            self.end = None
        if starts:
            self.outcomes[-1] = Outcome.CUT_OFF
        elif type(activity) is End:
            self.outcomes[-1] = Outcome.SUCCEEDED if activity.success else Outcome.FAILED
            self.end = activity
