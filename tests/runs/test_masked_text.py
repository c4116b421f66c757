"""A mask covers the whole secret, and nothing after it."""

import pytest

from agent_events.runs.secrets import masked

# Each «secret» is masked, and the rest stays.
TEXTS = [
    "token=«a»&page=2&password=«b» done",
    "run --password «a» --token --verbose, and the password is unknown",
    "the token: expired yesterday, the token: «a1 was new»",
    "see below\n token: «lapsed»\nthe token: expired 3 times",
    "token: «lapsed»",
    'sent with Cookie: «a=b; c="d"»\r\nHost: here',
    "the token=«lapsed» again, token=«null»",
    "<password>«a b»</password><user>c</user>",
    "postgres://me:«a»@db/main",
    'secret = "«a\\"b»"; if token == "c"',
    '{"token": null, "auth": true, "secret": "«a»", "page": 2}',
    '{"body": "{\\"token\\": \\"«a\\\\\\"b»\\", \\"page\\": 2}"}',
    '{"token": "«cut sho»',
]


@pytest.mark.parametrize("text", TEXTS)
def test_in_text(text):
    pieces = text.replace("»", "«").split("«")
    assert masked("".join(pieces)) == "[masked]".join(pieces[::2])


@pytest.mark.parametrize("value", ["12", '{"a": [1, "}"], "b": {"c": 2}}', '[["a", "]"], 1]'])
def test_masked_json_is_still_json(value):
    assert masked(f'{{"secret": {value}, "page": 2}}') == '{"secret": "[masked]", "page": 2}'
    assert masked(f'{{"secret": {value[:-1]}') == '{"secret": "[masked]"'
