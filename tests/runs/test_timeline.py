"""The timeline, line by line."""

import io
import re

import pytest

from agent_events import activities as do
from agent_events.runs.timeline import Timeline
from scripted import at, scripted

STYLES = {"1": "bold", "2": "dim", "31": "red", "32": "green", "33": "yellow", "36": "cyan", "0": "/"}


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(events, stream=None, finish=Timeline.close, **options):
    timeline = Timeline(stream := stream or io.StringIO(), **options)
    for event in events:
        timeline.add(event) if event else timeline.add_invalid()
    finish(timeline)
    return re.sub("\x1b\\[(\\d+)m", lambda found: f"<{STYLES[found[1]]}>", stream.getvalue()).splitlines()


STORY = scripted(
    do.Start(),
    do.Model("big-1"),
    do.Phase("plan", "Looking around"),
    do.Reasoning("Hm, "),
    do.Reasoning("yes."),
    do.Text("On "),
    do.Text("it."),
    do.ToolCall("1", "get", {"url": "é", "token": "abc"}, time=at(0)),
    do.ToolResult("1", result=[1], time=at(0.25)),
    do.SubAgent("a", "running", "login"),
    do.SubAgent("b", "running", agent="a"),
    do.ToolCall("1", "ls", {}, agent="b"),
    do.ToolResult("1", result="denied", failed=True, seconds=1, agent="b"),
    do.SubAgent("b", "failed", reason="no way"),
    do.SubAgent("a", "completed"),
    do.SubAgent("c", "running"),
    do.Other("a note", agent="heard"),
    do.Other(),
    do.ToolResult("2"),
    do.Error("try again"),
    do.Phase("plan", "Looking around", finished=True),
    do.Phase("act"),
    do.ToolCallDelta("3", "put", '{"a'),
    do.Usage(1000, 200, cache_read_tokens=30),
    do.Usage(unreported=2),
    do.End(do.Outcome.SUCCEEDED, "all done", time=at(61)),
)
LINES = """\
<bold>== plan: Looking around</>
<dim>~ </><dim>Hm, </><dim>yes.</>
<dim>| </>On it.
<dim>12:00:00 </><cyan>> get {"url": "é", "token": "[masked]"}</>
<dim>12:00:00 </><dim>< get (250 ms) [1]</>
  <yellow>[login] </><green>+ started</>
    <yellow>[b] </><green>+ started</>
    <yellow>[b] </><cyan>> ls</>
    <yellow>[b] </><red>< ls (1.0 s) failed: denied</>
    <yellow>[b] </><red>- failed: no way</>
  <yellow>[login] </><green>- completed</>
  <yellow>[c] </><green>+ started</>
  <yellow>[heard] </><dim>. a note</>
<dim>< a tool</>
<red>! try again</>
<bold>== plan: finished</>
<bold>== act</>
<dim>12:01:01 </><yellow>> put (unfinished) {"a</>
<dim>12:01:01 </><green>== succeeded: all done</>

outcome       <green>succeeded: all done</>
duration      61.0 s
model         big-1
events        26 (5 SubAgent, 3 Phase, 3 ToolResult, ...)
invalid       2
tool calls    4
failed calls  1
errors        1
sub-agents    4
left running  1
tokens        1,200 (1,000 in, 200 out)
cache         30 read, 0 written
not counted   2 of the model calls reported no usage
""".splitlines()
PLAIN = [re.sub("<[a-z/]+>", "", line) for line in LINES]


def test_each_activity_has_its_line_and_the_totals_follow(monkeypatch):
    def whole(stream, **options):
        return shown([*STORY, None, None], stream, Timeline.write_summary, **options)

    monkeypatch.delenv("NO_COLOR", raising=False)
    assert whole(Terminal()) == LINES
    assert whole(io.StringIO()) == whole(Terminal(), colors=False) == PLAIN
    monkeypatch.setenv("NO_COLOR", "1")
    assert whole(Terminal()) == PLAIN


def test_the_options_leave_out_or_unmask():
    lines = [re.sub("^12:.{6}", "", line) for line in PLAIN[: PLAIN.index("")]]
    assert shown(STORY, timestamps=False, payloads=True) == [
        each.replace("[masked]", "abc") for each in lines
    ]
    left_out = set(lines) - set(shown(STORY, timestamps=False, compact=True))
    assert left_out == {"~ Hm, yes.", "< get (250 ms) [1]", "  [heard] . a note", "< a tool"}


def test_a_line_names_its_run_only_while_another_is_open():
    a = scripted(do.Start(), do.ToolResult("1", failed=True), do.End(do.Outcome.CANCELLED), run="a")
    b = scripted(do.Start(), do.ToolResult("1", "ls", "x", failed=True), run="b")
    unnamed = scripted(do.Text("hi"), do.End(do.Outcome.UNKNOWN))
    assert shown([*a[:2], *b, *unnamed, a[2]], finish=Timeline.write_summary) == [
        "< a tool failed: an error with no message",
        "[b] < ls failed: x",
        "[toy] | hi",
        "[a] == cancelled",
        "== cut off: the log stops before the run's end",
        "",
        "outcome       cancelled",
        "runs          1 cancelled, 1 cut off, 1 unknown",
        "events        7 (2 Start, 2 ToolResult, 2 End, ...)",
        "tool calls    2",
        "failed calls  2",
    ]


def test_two_runs_are_counted_and_an_outcome_that_is_neither_good_nor_bad_is_yellow(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    lines = shown(scripted(do.End(do.Outcome.CANCELLED)) * 2, Terminal(), Timeline.write_summary)
    assert lines[3:5] == ["outcome       <yellow>cancelled</>", "runs          2 cancelled"]


def test_an_empty_log_has_totals():
    assert shown([], finish=Timeline.write_summary) == ["", "outcome       unknown", "events        0"]


def test_long_values_are_cut_and_deep_agents_stay_on_the_screen():
    script = [do.ToolCall("1", "n" * 200, ["x" * 200, 1]), do.Other("y" * 200), do.Error("z" * 500)]
    assert shown(scripted(*script)) == [
        f'> {"n" * 97}... ["{"x" * 95}...',
        f". {'y' * 97}...",
        f"! {'z' * 397}...",
    ]
    chain = [do.SubAgent(str(n + 1), "running", "s" * 40, agent=str(n) if n else None) for n in range(20)]
    assert shown(scripted(*chain))[19] == f"{'  ' * 12}[{'s' * 27}...] + started"


def other(text, **more):
    return do.Text(text, agent="a", **more)


SPEECH = {
    "lines": (
        [do.Text("a\r\n\nb\tc"), do.Text("\x1b[2J\n"), do.Text("d")],
        ["| a", "| b   c\\u001b[2J", "| d"],
    ),
    "messages": ([do.Text(text, message=id) for text, id in ("a1", "b1", "c2")], ["| ab", "| c"]),
    "thoughts": ([do.Reasoning(text, message=id) for text, id in ("a1", "b2")], ["~ a", "~ b"]),
    "whole messages": ([do.Text("a"), do.Text("b", whole=True), do.Text("c")], ["| a", "| b", "| c"]),
    "whole thoughts": ([do.Reasoning("a", whole=True), do.Reasoning("b")], ["~ a", "~ b"]),
    "turns of one agent": ([do.Text("a"), do.Reasoning("b"), do.Text("c")], ["| a", "~ b", "| c"]),
    "two at once": ([do.Text("a"), other("1"), do.Text("b"), other("2")], ["| ab", "  [a] | 12"]),
    "one with a line ready": ([do.Text("a"), other("1\n"), do.Text("b")], ["| a", "  [a] | 1", "| b"]),
    "one with a line's worth": (
        [do.Text("a"), other("1" * 100), do.Text("b")],
        ["| a", f"  [a] | {'1' * 100}", "| b"],
    ),
    "one with a whole message": (
        [do.Text("a"), other("1", whole=True), do.Text("b")],
        ["| a", "  [a] | 1", "| b"],
    ),
    "one with two messages": (
        [do.Text("a"), other("1", message="1"), do.Text("b"), other("2", message="2")],
        ["| ab", "  [a] | 1", "  [a] | 2"],
    ),
    "one that waits for a line end": (
        [do.Text("a"), other("1"), do.Text("\n"), do.Text("b"), other("2")],
        ["| a", "  [a] | 12", "| b"],
    ),
    "two of one name": (
        [*(do.SubAgent(id, "running", "x") for id in "ab"), other("1"), do.Text("2", agent="b")],
        ["  [x] + started", "  [x] + started", "  [x] | 1", "  [x] | 2"],
    ),
    "text before a line": ([do.Text("a"), other("1"), do.Error("e")], ["| a", "  [a] | 1", "! e"]),
    "an emoji in halves": ([do.Text("a\ud83d"), do.Text("\ude00\ud800"), do.Text("\udc00")], ["| a😀𐀀"]),
    "a half that stays alone": ([do.Text("a\udbff"), do.Error("e")], ["| a", "! e", "| \\udbff"]),
}


@pytest.mark.parametrize("case", SPEECH)
def test_streamed_text_of(case):
    script, lines = SPEECH[case]
    assert shown(scripted(*script)) == lines


def test_text_is_written_as_it_comes():
    assert shown(scripted(do.Text("a"), do.Text("b"), other("1")), finish=id) == ["| ab"]
