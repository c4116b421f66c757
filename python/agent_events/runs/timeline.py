"""A run as lines for a person to read. Event text is never markup, and never an escape code."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterator
from typing import Any, TextIO, TypeAlias

from ..runtime.display import printable, shorten
from ..runtime.models import Event
from . import activities as do
from .totals import Totals

Speaker: TypeAlias = tuple[str | None, str]  # an agent, and the style of its text or its reasoning

_SGR = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_WIDTH = 100
_DEEPEST = 12


class Timeline(Totals):
    """Writes each event as it is added. `compact` leaves out reasoning, notes and good results."""

    def __init__(
        self, stream: TextIO, *, colors: bool = True, timestamps: bool = True, compact: bool = False
    ) -> None:
        super().__init__()
        self._stream = stream
        self._colors = colors and stream.isatty() and not os.environ.get("NO_COLOR")
        self._timestamps = timestamps
        self._compact = compact
        self._clock = ""
        self._margins: dict[str | None, tuple[int, str]] = {None: (0, "")}  # each agent's depth and name
        self._seen = {"tool calls": 0, "failed calls": 0, "errors": 0}
        # One speaker writes on the open line, token by token. The others wait until they have a line's worth.
        self._speaker: Speaker | None = None
        self._held: dict[Speaker, str] = {}

    def flush(self) -> None:
        """Writes the text that is held back, and ends the line."""
        if not self._stream.closed:
            for speaker in list(self._held):
                self._write_text(speaker, self._held.pop(speaker))
            self._end_line()

    def write_summary(self) -> None:
        self.flush()
        style = {True: "green", False: "red", None: "yellow"}[self.success]
        outcome = self.outcome.replace("_", " ") + (f": {_brief(self.reason)}" if self.reason else "")
        self._stream.write(f"\n{'outcome':<14}{self._styled(outcome, style)}\n")
        self._stream.writelines(f"{label:<14}{text}\n" for label, text in self._summary_rows())

    def _summary_rows(self) -> Iterator[tuple[str, str]]:
        runs, usage = Counter(self.runs), self.usage
        if runs.total() > 1:
            yield (
                "runs",
                ", ".join(f"{count:,} {outcome.replace('_', ' ')}" for outcome, count in runs.items()),
            )
        common = [f"{count:,} {_brief(tag, 40)}" for tag, count in self.counts.most_common(3)]
        common += ["..."] * (len(self.counts) > 3)
        yield "events", f"{self.counts.total():,}" + f" ({', '.join(common)})" * bool(common)
        figures = {**self._seen, "sub-agents": len(self._margins) - 1}
        yield from ((label, f"{count:,}") for label, count in figures.items() if count)
        if usage.requests or usage.total_tokens:
            yield "tokens", f"{usage.total_tokens:,} ({usage.input_tokens:,} in, {usage.output_tokens:,} out)"
        if usage.unreported:
            yield "not counted", f"{usage.unreported:,} of the model calls reported no usage"

    def _take(self, event: Event, activity: do.Activity) -> None:
        if self._timestamps:
            self._clock = str(vars(event).get("timestamp", ""))[11:19]
        agent = activity.agent
        match activity:
            case do.Text():
                self._say(activity, "")
            case do.Reasoning() if not self._compact:
                self._say(activity, "dim")
            case do.ToolCall():
                self._seen["tool calls"] += 1
                self._line(agent, f"> {_brief(activity.name)} {_preview(activity.arguments)}", "cyan")
            case do.ToolResult(failed=True):
                self._seen["failed calls"] += 1
                self._line(agent, f"< {_brief(activity.name)} failed: {_brief(activity.result)}", "red")
            case do.ToolResult() if not self._compact:
                self._line(agent, f"< {_brief(activity.name)} {_preview(activity.result)}", "dim")
            case do.SubAgent():
                self._sub_agent(activity)
            case do.Phase():
                label = "finished" if activity.finished else _brief(activity.label)
                self._line(None, f"== {_brief(activity.name)}: {label}", "bold")
            case do.Error():
                self._seen["errors"] += 1
                self._line(agent, f"! {_brief(activity.message, 4 * _WIDTH)}", "red")
            case do.End():
                self.flush()
                word, style = ("succeeded", "green") if activity.success else ("failed", "red")
                self._line(None, f"== {word}" + f": {_brief(activity.reason)}" * bool(activity.reason), style)
            case do.Other(note=str(note)) if not self._compact:
                self._line(agent, f". {_brief(note)}", "dim")

    def _sub_agent(self, activity: do.SubAgent) -> None:
        depth = min(self._margin_of(activity.agent)[0] + 1, _DEEPEST)
        if activity.status == "running" or activity.id not in self._margins:
            self._margins[activity.id] = depth, _brief(activity.name or activity.id, 30)
        word = {"running": "+ started", "completed": "- completed", "failed": "- failed"}[activity.status]
        self._line(activity.id, word, "red" if activity.status == "failed" else "green")

    def _say(self, said: do.Text | do.Reasoning, style: str) -> None:
        speaker = said.agent, style
        if said.whole or said.first:
            self._release_all()
            self._end_line()
        held = self._held[speaker] = self._held.get(speaker, "") + said.text
        if self._speaker == speaker:
            self._release(speaker)
        elif not self._speaker or self._speaker[0] == said.agent or "\n" in held or len(held) >= _WIDTH:
            self._release_all()
        if said.whole:
            self._end_line()
        if not self._speaker:
            self._release_all()

    def _release_all(self) -> None:
        for speaker in list(self._held):
            self._release(speaker)

    def _release(self, speaker: Speaker) -> None:
        text = self._held.pop(speaker)
        if "\ud800" <= text[-1:] <= "\udbff":  # the other half of the emoji is yet to come
            text, self._held[speaker] = text[:-1], text[-1]
        self._write_text(speaker, text)

    def _write_text(self, speaker: Speaker, text: str) -> None:
        for number, line in enumerate(do.join_halves(text).replace("\r\n", "\n").split("\n")):
            if number and self._speaker == speaker:
                self._end_line()
            if line:
                if self._speaker != speaker:
                    self._begin_line(speaker[0])
                    self._stream.write(self._styled("~ " if speaker[1] else "| ", "dim"))
                    self._speaker = speaker
                self._stream.write(self._styled(printable(line.expandtabs(4)), speaker[1]))

    def _line(self, agent: str | None, text: str, style: str) -> None:
        self._release_all()
        self._begin_line(agent)
        self._stream.write(self._styled(text.rstrip(), style) + "\n")

    def _begin_line(self, agent: str | None) -> None:
        self._end_line()
        depth, name = self._margin_of(agent)
        clock = self._styled(f"{self._clock} ", "dim") if self._clock else ""
        self._stream.write(clock + "  " * depth + (self._styled(f"[{name}] ", "yellow") if depth else ""))

    def _end_line(self) -> None:
        if self._speaker:
            self._stream.write("\n")
            self._speaker = None

    def _margin_of(self, agent: str | None) -> tuple[int, str]:
        return self._margins.get(agent) or self._margins.setdefault(agent, (1, _brief(agent or "", 30)))

    def _styled(self, text: str, style: str) -> str:
        return f"\x1b[{_SGR[style]}m{text}\x1b[0m" if self._colors and style else text


def _brief(text: str, limit: int = _WIDTH) -> str:
    return printable(shorten(text, limit))


def _preview(value: Any) -> str:
    if isinstance(value, str) or value in (None, {}):
        return _brief(value or "")
    text = ""
    for piece in json.JSONEncoder(ensure_ascii=False).iterencode(value):  # lazily: it may be megabytes
        if len(text := text + piece[: _WIDTH + 1]) > _WIDTH:
            break
    return _brief(text)
