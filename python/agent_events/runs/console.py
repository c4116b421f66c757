"""Writes the lines of agents that may speak at once. Their text is never markup, and never an escape code."""

from __future__ import annotations

import os
from typing import NamedTuple, TextIO

from ..runtime.display import printable
from .activities import join_halves

WIDTH = 100

_SGR = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}


class Margin(NamedTuple):
    """What starts an agent's lines. `owner` tells apart agents whose margins look the same."""

    owner: object
    depth: int
    label: str


class _Speaker(NamedTuple):
    margin: Margin
    style: str


class Console:
    """One speaker writes on the open line, token by token. The others wait until they have a line's worth."""

    def __init__(self, stream: TextIO, colors: bool) -> None:
        self.clock = ""
        self._stream = stream
        self._colors = colors and stream.isatty() and not os.environ.get("NO_COLOR")
        self._speaker: _Speaker | None = None
        self._held: dict[_Speaker, str] = {}

    def line(self, margin: Margin, text: str, style: str) -> None:
        self._release_all()
        self._begin_line(margin)
        self._stream.write(self.styled(text.rstrip(), style) + "\n")

    def say(self, margin: Margin, text: str, style: str, first: bool, whole: bool) -> None:
        speaker = _Speaker(margin, style)
        if first and (whole or (self._speaker and self._speaker.margin == margin)):
            self._release_all()
            self._end_line()
        elif first and speaker in self._held:
            text = "\n" + text
        held = self._held[speaker] = self._held.get(speaker, "") + text
        if self._speaker == speaker:
            self._release(speaker)
        elif not self._speaker or self._speaker.margin == margin or "\n" in held or len(held) >= WIDTH:
            self._release_all()
        if whole:
            self._end_line()
        if not self._speaker:
            self._release_all()

    def flush(self) -> None:
        """Writes the text that is held back, and ends the line."""
        if not self._stream.closed:
            for speaker in list(self._held):
                self._write(speaker, self._held.pop(speaker))
            self._end_line()

    def styled(self, text: str, style: str) -> str:
        return f"\x1b[{_SGR[style]}m{text}\x1b[0m" if self._colors and style else text

    def _release_all(self) -> None:
        for speaker in list(self._held):
            self._release(speaker)

    def _release(self, speaker: _Speaker) -> None:
        text = self._held.pop(speaker)
        if "\ud800" <= text[-1:] <= "\udbff":  # the other half of the emoji is yet to come
            text, self._held[speaker] = text[:-1], text[-1]
        self._write(speaker, text)

    def _write(self, speaker: _Speaker, text: str) -> None:
        for number, line in enumerate(join_halves(text).replace("\r\n", "\n").split("\n")):
            if number and self._speaker == speaker:
                self._end_line()
            if line:
                if self._speaker != speaker:
                    self._begin_line(speaker.margin)
                    self._stream.write(self.styled("~ " if speaker.style else "| ", "dim"))
                    self._speaker = speaker
                self._stream.write(self.styled(printable(line.expandtabs(4)), speaker.style))

    def _begin_line(self, margin: Margin) -> None:
        self._end_line()
        clock = self.styled(f"{self.clock} ", "dim") if self.clock else ""
        label = self.styled(f"[{margin.label}] ", "yellow") if margin.label else ""
        self._stream.write(clock + "  " * margin.depth + label)

    def _end_line(self) -> None:
        if self._speaker:
            self._stream.write("\n")
            self._speaker = None
