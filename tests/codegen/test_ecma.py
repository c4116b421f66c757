import re
from random import Random

import pytest
from jsonschema_rs import validator_for

from agent_events_codegen.ecma import Dialect, Unportable, portable

PLAIN = Dialect(r"\b", r"(?!\b)", most_repeats=4)
PATTERNS = [
    *(
        r"^\d+$",
        r"\D\w",
        r"^\W*$",
        r"^\s",
        r"\S$",
        "^.$",
        "^[^]$",
        "[]|a",
        r"a\b",
        r"^[^\W_]+$",
        "[a&&b]",
        "[[]",
    ),
    *(
        r"^[\u00e9-\u0663]$",
        r"\ud83d\ude00",
        r"^[\u{1f600}-\u{1f601}]",
        r"\cJ|\x2d|\0|[\b]",
        r"^\p{Lu}",
        "é|😀",
    ),
    *("^a{2,9}$", "^(?:a|b){6}$", "^a{5,}?$", "^(?<word>a{1,2}b?){3,4}$", "^$", "a|", r"^(?!a)(?=.*\d)\w+$"),
]
ALPHABET = "aaaab_A1-&[ \n\r\0\b\x85\u2028\ufeff\u3000éÉ\u0663😀"


def passes(searches, text):
    """By Python's `re`, which spells code points and the end of the text in its own way."""
    for regex, found in searches:
        regex = re.sub(r"\\x\{(\w+)\}", lambda code: rf"\U{code[1]:0>8}", regex).replace(r"\z", r"\Z")
        if bool(re.search(regex, text, re.ASCII)) != found:
            return False
    return True


@pytest.mark.parametrize("pattern", PATTERNS)
def test_accepts_what_the_engine_does(pattern):
    random = Random(0)
    texts = ["".join(random.choices(ALPHABET, k=random.randrange(4))) for _ in range(300)]
    texts += [*ALPHABET, *("a" * count for count in range(12))]
    # The engine's own \b takes any letter for a word's, and ECMA's only an ASCII one.
    accepts = validator_for({"pattern": pattern.replace(r"a\b", r"a(?!\w)")}).is_valid
    searches = portable(pattern, PLAIN)
    assert [text for text in texts if passes(searches, text) != accepts(text)] == []
    assert all(int(count) <= 4 for each in searches for count in re.findall(r"(?<!x)[{,](\d+)", each.regex))


@pytest.mark.parametrize(
    "pattern", [r"(a)\1", "(?i)a", r"\<", "a(?=b)", "^(?=a)b|c", r"[\ud800-\udbff]", "a{999}"]
)
def test_refuses_what_it_cannot_say_exactly(pattern):
    with pytest.raises(Unportable):
        portable(pattern, PLAIN)


def test_keeps_a_lookaround_for_an_engine_that_has_it():
    assert portable("(?<!a)b", PLAIN._replace(lookaround=True)) == [("(?<!a)b", True)]
