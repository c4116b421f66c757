"""A turn's own tokens, from results that each give the totals of the whole session."""

from __future__ import annotations

from operator import lt, sub
from typing import NamedTuple

from ..runs import activities as do
from . import generated as claude


class _Counts(NamedTuple):
    uncached: int = 0
    output: int = 0
    read: int = 0
    written: int = 0


class Meter:
    def __init__(self) -> None:
        self._totals: dict[str, _Counts] = {}

    def usage_of(self, result: claude.ResultEvent) -> list[do.Usage]:
        totals = {model: _of_model(usage) for model, usage in (result.model_usage or {}).items()}
        main = _of_main_agent(result.usage) if result.usage else _Counts()
        if not any(map(any, totals.values())):  # as after a crash, which says nothing of the totals
            return [_usage(None, main)] if any(main) else []
        growth = {
            model: _Counts(*map(sub, totals.get(model, _Counts()), self._totals.get(model, _Counts())))
            for model in self._totals | totals
        }
        # A new process may count from 0. Then a total falls, or grows by less than this turn has used.
        in_all = map(sum, zip(*growth.values(), strict=True))
        if min(map(min, growth.values())) < 0 or any(map(lt, in_all, main)):
            growth = totals
        self._totals = totals
        return [_usage(model, counts) for model, counts in growth.items() if any(counts)]


def _of_model(usage: claude.ModelUsage) -> _Counts:
    cache = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
    return _Counts(usage.input_tokens, usage.output_tokens, *cache)


def _of_main_agent(usage: claude.Usage) -> _Counts:
    cache = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
    return _Counts(usage.input_tokens or 0, usage.output_tokens or 0, *cache)


def _usage(model: str | None, counts: _Counts) -> do.Usage:
    uncached, output, read, written = counts
    return do.Usage(
        uncached + read + written, output, cache_read_tokens=read, cache_write_tokens=written, model=model
    )
