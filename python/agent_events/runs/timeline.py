"""A log as lines for a person to read."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from ..runtime.display import printable, shorten
from ..runtime.errors import InvalidEvent
from ..runtime.events import Event
from . import activities as do
from .console import WIDTH, Console, Margin
from .records import Run, Step, TokenUsage
from .secrets import masking
from .tracker import Tracker

_DEEPEST = 12
_FIGURES = ["invalid", "tool calls", "failed calls", "errors", "sub-agents", "left running"]
_STYLES = {"succeeded": "green", "completed": "green", "failed": "red", "cut_off": "red"}


class Timeline:
    """Writes each event as it is added. `compact` leaves out reasoning, notes and good results."""

    def __init__(
        self,
        stream: TextIO,
        *,
        colors: bool = True,
        timestamps: bool = True,
        compact: bool = False,
        payloads: bool = False,
    ) -> None:
        self.tracker = Tracker(on_run=self._count)
        self._stream = stream
        self._console = Console(stream, colors)
        self._timestamps = timestamps
        self._compact = compact
        self._shown = masking(payloads)
        self._open: set[Run] = set()
        self._types: Counter[str] = Counter()
        self._outcomes: Counter[str] = Counter()
        self._figures = dict.fromkeys(_FIGURES, 0)
        self._usage = TokenUsage()

    def add(self, event: Event) -> None:
        self._types[event.type] += 1
        self._write(self.tracker.add(event))

    def add_invalid(self, _: InvalidEvent | None = None) -> None:
        """Counts an event that could not be read."""
        self._figures["invalid"] += 1

    def flush(self) -> None:
        """Writes the text that is held back, and ends the line."""
        self._console.flush()

    def close(self) -> None:
        """The log is over: writes what it left unfinished. Events that follow start new runs."""
        if not self._stream.closed:
            self._write(self.tracker.close())
            self.flush()

    def write_summary(self) -> None:
        self.close()
        run = self.tracker.latest
        outcome = self._console.styled(self._verdict(run.outcome, run.reason), _style(run.outcome))
        self._stream.write(f"\n{'outcome':<14}{outcome}\n")
        self._stream.writelines(f"{label:<14}{text}\n" for label, text in self._summary_rows(run))

    def _count(self, run: Run) -> None:
        self._outcomes[run.outcome] += 1
        self._figures["tool calls"] += run.call_count
        self._figures["failed calls"] += run.failed_calls

    def _summary_rows(self, run: Run) -> Iterator[tuple[str, str]]:
        if self._outcomes.total() > 1:
            yield "runs", ", ".join(f"{count:,} {_words(each)}" for each, count in self._outcomes.items())
        elif run.seconds is not None:
            yield "duration", duration(run.seconds)
        if run.model:
            yield "model", _brief(run.model)
        common = [f"{count:,} {_brief(tag, 40)}" for tag, count in self._types.most_common(3)]
        common += ["..."] * (len(self._types) > 3)
        yield "events", f"{self._types.total():,}" + f" ({', '.join(common)})" * bool(common)
        yield from ((label, f"{count:,}") for label, count in self._figures.items() if count)
        usage = self._usage
        if usage.total_tokens:
            yield "tokens", f"{usage.total_tokens:,} ({usage.input_tokens:,} in, {usage.output_tokens:,} out)"
        if usage.cache_read_tokens or usage.cache_write_tokens:
            yield "cache", f"{usage.cache_read_tokens:,} read, {usage.cache_write_tokens:,} written"
        if usage.unreported:
            yield "not counted", f"{usage.unreported:,} of the model calls reported no usage"

    def _write(self, steps: Iterable[Step]) -> None:
        for step in steps:
            activity = step.activity
            if self._timestamps:
                self._console.clock = f"{activity.time:%H:%M:%S}" if activity.time else ""
            match activity:
                case do.Text():
                    self._console.say(self._margin(step), activity.text, "", step.first, activity.whole)
                case do.Reasoning() if not self._compact:
                    self._console.say(self._margin(step), activity.text, "dim", step.first, activity.whole)
                case do.Start():
                    self._open.add(step.run)
                case do.Usage():
                    self._usage.add(activity)
                case do.End():
                    self.flush()
                    if activity.outcome != do.Outcome.UNKNOWN:
                        verdict = self._verdict(activity.outcome, activity.reason)
                        self._console.line(self._margin(step), f"== {verdict}", _style(activity.outcome))
                    self._open.remove(step.run)
                case _:
                    if line := self._call_line(step) if step.call else self._line(step):
                        self._console.line(self._margin(step), *line)

    def _call_line(self, step: Step) -> tuple[str, str] | None:
        assert step.call
        name, seconds = _brief(step.call.name or "a tool"), step.call.seconds
        took = "" if seconds is None else f" ({duration(seconds)})"
        match step.activity:
            case do.ToolCall(arguments=arguments):
                return f"> {name} {self._preview(arguments)}", "cyan"
            case do.ToolResult(failed=True, corrects=True) if not self._compact:  # its text has been shown
                return f"! {name} failed with that result", "red"
            case do.ToolResult(failed=True, result=result):
                return f"< {name}{took} failed: {self._preview(result)}", "red"
            case do.ToolResult(result=result) if not self._compact:
                return f"< {name}{took} {self._preview(result)}", "dim"
            case do.NoResult() if not step.call.complete:
                return f"> {name} (unfinished) {self._preview(step.call.partial_arguments)}", "yellow"
        return None

    def _line(self, step: Step) -> tuple[str, str] | None:
        match activity := step.activity:
            case do.SubAgent(status="running"):
                self._figures["sub-agents"] += 1
                return ("+ started", "green") if step.agent.status else None  # or it was only heard from
            case do.SubAgent(status="cut_off"):
                self._figures["left running"] += 1
            case do.SubAgent() if activity.status != "unknown":
                return f"- {self._verdict(activity.status, activity.reason)}", _style(activity.status)
            case do.Phase():
                label = "finished" if activity.finished else self._preview(activity.label)
                return f"== {self._preview(activity.name)}" + f": {label}" * bool(label), "bold"
            case do.Error():
                self._figures["errors"] += 1
                return f"! {self._preview(activity.message, 4 * WIDTH)}", "red"
            case do.Other(note=str(note)) if not self._compact:
                return f". {self._preview(note)}", "dim"
        return None

    def _margin(self, step: Step) -> Margin:
        """A line names its run only while another is open too."""
        run, agent = step.run, step.agent
        names = [run.id or run.family] if len(self._open) > 1 else []
        label = " ".join(_brief(name, 30) for name in (*names, self._shown(agent.name) or agent.id) if name)
        return Margin(agent, min(agent.depth, _DEEPEST), label)

    def _verdict(self, outcome: str, reason: str) -> str:
        return _words(outcome) + (f": {self._preview(reason)}" if reason else "")

    def _preview(self, value: Any, limit: int = WIDTH) -> str:
        value = self._shown(value)
        if isinstance(value, str) or value in (None, {}):
            return _brief(value or "", limit)
        text = ""
        for piece in json.JSONEncoder(ensure_ascii=False).iterencode(value):  # lazily: it may be megabytes
            if len(text := text + piece[: limit + 1]) > limit:
                break
        return _brief(text, limit)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:,.1f} s"


def _brief(text: str, limit: int = WIDTH) -> str:
    return printable(shorten(text, limit))


def _words(outcome: str) -> str:
    return outcome.replace("_", " ")


def _style(outcome: str) -> str:
    return _STYLES.get(outcome, "yellow")
