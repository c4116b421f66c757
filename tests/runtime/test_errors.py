"""What an error says of text that is no JSON, and how it shows itself and travels."""

import pickle
import threading

import pytest

from agent_events import InvalidEvent, UnknownEventType, apex, dumps, parse, read
from common import delta

NO_DOUBLE = "NaN, Infinity and numbers that overflow a double are not JSON"
TOO_DEEP = "nested deeper than 128 levels"


def refusal(source):
    with pytest.raises(InvalidEvent) as caught:
        apex.parse(source)
    assert caught.value.raw is source
    return caught.value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[1}", "column 3: expecting ',' delimiter"),
        ("[1,\nx]", "line 2 of the value, column 1: expecting value"),
        ('["a', "column 2: unterminated string"),
        ('["\t"]', "column 3: invalid control character"),
        ("{'a': 1}", "column 2: JSON strings take double quotes"),
        ('{"a": 1 // one\n}', "column 9: JSON has no comments; remove the comment"),
        ("```json", "column 1: a Markdown code fence is not JSON; remove it"),
        ('{"a":', "column 6: the text ends before the value does"),
        ("\ufeff{}", "column 1: a byte order mark is not part of JSON"),
    ],
)
def test_a_syntax_error_has_its_place_and_its_likely_cause(text, message):
    for source in (text, text.encode(), bytearray(text.encode())):
        [(pointer, code, said)] = refusal(source).problems
        assert (pointer, code) == ("", "not_json")
        assert str(refusal(source)) == said == f"not JSON at {message}"


@pytest.mark.parametrize("text", ['{"a": 1, }', "[1,\n]"])
def test_a_trailing_comma_is_named_wherever_this_python_stops(text):
    assert str(refusal(text)).endswith(": JSON allows no trailing comma; remove it")


def holding(text):
    return b'{"type": "text-delta", "a": [0, %b]}' % text


RULES = {
    "UTF-16": ("{}".encode("utf-16"), "", "not_json", "looks like UTF-16 or UTF-32; save it as UTF-8"),
    "UTF-16 with no mark": (b"{\0}\0", "", "not_json", "looks like UTF-16 or UTF-32; save it as UTF-8"),
    "Latin-1": (b'"\xe9"', "", "not_json", "not UTF-8 at byte 1; save it as UTF-8"),
    "endless nesting": (b"[" * 100_000, "", "too_deep", TOO_DEEP),
    "deep nesting": (holding(b"[" * 127 + b"]" * 127), "/a", "too_deep", TOO_DEEP),
    "NaN": (holding(b"NaN"), "/a/1", "not_json", NO_DOUBLE),
    "a long integer": (holding(b"9" * 309), "/a/1", "not_json", NO_DOUBLE),
    "a longer one": (holding(b"9" * 5000), "/a/1", "not_json", NO_DOUBLE),
    "half a key": (holding(b'{"\\ud83d": 1}'), "/a/1", "not_json", "a key holds half of a surrogate pair"),
    "a key that is a number": (delta(a={1: 2}), "/a", "not_json", "a key must be a string, not int"),
    "a set": (delta(a=[None, {1}]), "/a/1", "not_json", "a Python set is not a JSON value"),
}


@pytest.mark.parametrize("case", RULES)
def test_a_broken_text_rule_is_named(case):
    source, *problem = RULES[case]
    error = refusal(source)
    assert (error.problems, error.type) == ((tuple(problem),), "text-delta" if problem[0] else None)


def test_half_an_emoji_is_a_value_in_any_form():
    for source in ('{"type": "text-delta", "text": "é\ud83d", "n": 1}', delta("é\ud83d", n=1)):
        assert dumps(apex.parse(source)) == '{"type":"text-delta","text":"é\\ud83d","n":1}'


@pytest.mark.parametrize("character", ["\x7f", "\x85", "\u2028", "\u2066"])
def test_each_character_that_a_reader_might_obey_is_escaped(character):
    assert dumps(parse(delta(character))).isascii()


def test_an_error_starts_with_its_place(tmp_path):
    def place(source):
        errors = []
        list(read(source, on_invalid=errors.append))
        return str(errors[0]).partition(": text-delta: ")[0], errors[0].to_dict()

    (log := tmp_path / "log.json").write_text('[\n{"type": "text-delta"}]')
    text, fields = place(log)
    assert (text, fields["file"], fields["line"], fields["index"]) == (f"{log}:2 [0]", str(log), 2, 0)
    assert place([delta(), delta(1)])[0] == "<stream> [1]"
    assert place([b'\n{"type": "text-delta"}\n'])[0] == "<stream>:2"


def test_what_an_error_quotes_is_cut_short():
    error = refusal(delta(**{"k" * 300: float("nan")}))
    pointer = f"/{'k' * 196}..."
    assert (str(error), error.to_dict()["problems"][0]["pointer"]) == (
        f"text-delta: {pointer}: {NO_DOUBLE}",
        pointer,
    )
    assert refusal(delta(10**50)).problems[0].message == f"expected a string, got 1{'0' * 36}..."
    assert [refusal({"type": "w" * size}).shown_type for size in (64, 65)] == ["w" * 64, None]


@pytest.mark.parametrize("name", ["TEXT_DELTA", "text.delta", "textdelt"])
def test_the_nearest_type_is_offered_whatever_its_case_and_separators(name):
    error = refusal({"type": name})
    assert str(error) == f'{name}: /type: unknown event type "{name}"; did you mean "text-delta"?'


@pytest.mark.parametrize(("extra", "is_kept"), [(1, True), (threading.Lock(), False)], ids=["json", "lock"])
def test_an_error_pickles_with_whatever_of_its_input_can(extra, is_kept):
    error = refusal({"type": "new", "extra": extra})
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), vars(copy)) == (type(error), vars(error) | ({} if is_kept else {"raw": None}))
    assert (isinstance(copy, UnknownEventType), copy.args, copy.envelope) == (
        is_kept,
        (error.problems,),
        None,
    )
