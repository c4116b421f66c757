"""The figures of a log, which stay small however long it is."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

from ..runtime.models import Event
from . import activities as do
from .runs import Outcome, Runs


@dataclass
class TokenUsage:
    input_tokens: int = 0
    output_tokens: int = 0
    total_tokens: int = 0
    requests: int = 0
    unreported: int = 0  # model calls that gave no figures


class Totals:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.usage = TokenUsage()
        self._activities = do.Activities()
        self._runs = Runs()

    @property
    def runs(self) -> list[Outcome]:
        """The outcome of each run in the log."""
        return list(self._runs.outcomes)

    @property
    def outcome(self) -> Outcome:
        """Of the last run, as are `success`, `reason` and `structured_output`."""
        return self._runs.latest

    @property
    def success(self) -> bool | None:
        """None if the outcome is unknown."""
        return None if self.outcome is Outcome.UNKNOWN else self.outcome is Outcome.SUCCEEDED

    @property
    def reason(self) -> str:
        if self._runs.end:
            return self._runs.end.reason
        return "the log stops before the run's end" if self.outcome is Outcome.CUT_OFF else ""

    @property
    def structured_output(self) -> dict[str, Any] | None:
        return self._runs.end.structured_output if self._runs.end else None

    def add(self, event: Event) -> None:
        self.counts[event.type] += 1
        family = event.family
        for activity in self._activities.of(event):
            self._runs.add(activity, family)
            if type(activity) is do.Usage:
                for name, count in vars(self.usage).items():
                    setattr(self.usage, name, count + getattr(activity, name))
            self._take(event, activity)

    def _take(self, event: Event, activity: do.Activity) -> None:
        """For views that keep more than figures."""
