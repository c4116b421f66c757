"""No view shows a value under a credential-like key, unless the user asks for payloads."""

import json

import pytest

from agent_events import ag_ui, dumps, read, summarize
from common import jsonl, panda, run

SECRET = "hunter2"
CALL = {"toolCallId": "1", "toolName": "fetch"}
VIEWS = [["show"], ["show", "--format", "json"], ["convert", "--to", "ag-ui"]]


def shown(arguments):
    summary = summarize([{"type": "tool-call-complete", **CALL, "args": arguments}])
    assert summary.tool_calls[0].arguments == arguments
    return summary.to_dict()["tool_calls"][0]["arguments"]


@pytest.mark.parametrize(
    "key",
    [
        "Authorization",
        "PROXY-AUTHORIZATION",
        "cookie",
        "Set-Cookie",
        "password",
        "db_passwd",
        "STRIPE_KEY",
        "Passphrase",
        "token",
        "accessToken",
        "refresh_token",
        "tokens",
        "X-Api-Key",
        "api_key",
        "apiKey",
        "APIKEY",
        "client_secret",
        "AWS_SECRET_ACCESS_KEY",
        "private_key",
        "credentials",
        "auth",
        "X-Auth-Token",
        "pwd",
        "jwt",
        "DB_PASS",
        "authHeader",
        "AUTH_TOKEN_PROD",
    ],
)
def test_a_credentials_key(key):
    assert shown({"a": [{key: SECRET, "kept": 1}]}) == {"a": [{key: "[masked]", "kept": 1}]}


@pytest.mark.parametrize(
    "value",
    [
        {"max_tokens": 5, "token_count": 2, "tokenizer": "bpe", "author": "Ada", "key": "Enter", "passed": 3},
        {"password": None, "hasToken": True},
        "the token: expired a while ago",
        "if token == other: token = next(tokens)",
        "https://example.com:8080/a@b?page=2",
        "give the password to nobody",
        "the bearer of bad news",
        "docker run -u 1000:1000 app",
        '{"required": ["password", "user"]}',
        ["login", "--no-password", "--quiet"],
    ],
)
def test_what_is_no_secret_stays(value):
    assert shown(value) == value


@pytest.mark.parametrize(
    "template",
    [
        '{"password": "§", "user": "kept"}',
        '{"user":"kept","password":"§',
        "{'api_key': '§', 'user': 'kept'}",
        json.dumps(
            {"body": json.dumps({"token": "§", "user": "kept"}, ensure_ascii=False)}, ensure_ascii=False
        ),
        "GET / HTTP/1.1\r\nCookie: §\r\nHost: kept",
        "curl -H 'Authorization: §' kept",
        "https://example.com/?access_token=§&page=kept",
        "postgres://app:§@db/kept",
        "export API_KEY=§; kept",
        'password = "§"  # kept',
        "login --password § --user kept",
        "user: kept\ntoken: §\n",
        '<parameter name="password">§</parameter> kept',
        '[{"name": "Authorization", "value": "§"}, {"name": "Accept", "value": "kept"}]',
        '[["Accept", "kept"], ["Cookie", "§"]]',
        '{"argv": ["login", "--password", "§", "kept"]}',
        '<input name="password" value="§"> kept',
        "[default]\naws_secret_access_key = §\nregion = kept",
        'headers["Authorization"] = "§"  # kept',
        "['password' => '§', 'user' => 'kept']",
        'token := "§" // kept',
        'api_key: str = "§"  # kept',
        "curl -u app:§ kept",
        "Invalid API key: §\nkept",
        "refused Bearer § for kept",
    ],
)
def test_a_secret_inside_text(template):
    assert shown(template.replace("§", SECRET)) == template.replace("§", "[masked]")


@pytest.mark.parametrize(
    "value",
    [
        {"password": f'a\\"{SECRET}\\', "user": "kept"},
        {"password": 20240229, "user": "kept"},
        {"cookies": [{"sid": SECRET}, "]}", SECRET], "user": "kept"},
    ],
)
def test_json_in_text_stays_json_and_is_masked_wherever_it_stops(value):
    text = json.dumps(value)
    assert json.loads(shown(text)) == shown(value) == dict.fromkeys(value, "[masked]") | {"user": "kept"}
    assert json.loads(json.loads(shown(json.dumps(text)))) == shown(value)
    for end in range(len(text)):
        assert "hun" not in shown(text[:end])
        assert "2024" not in shown(text[:end])


def test_headers_as_pairs():
    headers = [["Cookie", SECRET], {"name": "Authorization", "value": SECRET}, ["Accept", "text/html"]]
    assert shown(headers) == [
        ["Cookie", "[masked]"],
        {"name": "Authorization", "value": "[masked]"},
        headers[2],
    ]


@pytest.mark.parametrize(
    "value",
    [
        ["login", "--password", SECRET],
        {"Name": "DB_PASSWORD", "Value": SECRET},
        {"description": "API key", "value": SECRET},
        {"op": "add", "path": "/token/0", "value": SECRET},
        f"Authorization=Bearer {SECRET}",
        f"postgres://app:p@{SECRET}@db/shop",
        f'password: ["{SECRET}"]',
    ],
)
def test_other_ways_to_name_a_secret(value):
    assert SECRET not in json.dumps(shown(value))


LOG = [
    {"type": "workflow-phase-start", "phase": "discovery", "label": f"https://shop/?token={SECRET}"},
    {"type": "subagent-spawn", "subagentId": "a", "name": f"log in with password={SECRET}", "input": {}},
    {"type": "tool-call-complete", **CALL, "args": {"headers": {"Authorization": f"{SECRET}-a"}}},
    {"type": "tool-result", **CALL, "result": {"set-cookie": f"{SECRET}-b"}},
    {"type": "tool-call-start", **CALL},
    {"type": "tool-call-delta", "toolCallId": "1", "argsTextDelta": '{"pass'},
    {"type": "tool-call-delta", "toolCallId": "1", "argsTextDelta": f'word": "{SECRET}-c'},
    {"type": "error", "error": f"401 from /login?token={SECRET}-d"},
    panda("web_search", {"query": "q"}),  # shows whose the next error is
    panda("error", {"error": f"refused api_key={SECRET}-e"}),
]


@pytest.mark.parametrize("view", VIEWS, ids=" ".join)
def test_every_view_masks_until_asked(view):
    assert SECRET not in run(*view, "-", stdin=jsonl(*LOG))[1]
    lifted = run(*view, "-", "--payloads", stdin=jsonl(*LOG))[1]
    assert [letter for letter in "abcde" if f"{SECRET}-{letter}" not in lifted] == []


@pytest.mark.parametrize("output_format", ["text", "json", "csv"])
def test_runs_masks_a_reason(output_format):
    for flags in [], ["--payloads"]:
        out = run("runs", "-", "--format", output_format, *flags, stdin=jsonl(*LOG))[1]
        assert (SECRET in out, "refused api_key=" in out) == (bool(flags), True)


def test_a_structured_output_is_masked_in_views_and_whole_for_the_program():
    result = {"type": "ResultEvent", "success": True, "reason": "", "steps": 1}
    events = list(read([result | {"structured_output": {"token": SECRET}}]))
    summary = summarize(events)
    assert SECRET not in json.dumps([summary.to_dict(), *ag_ui.convert(events)])
    assert (
        summary.structured_output == summary.to_dict(payloads=True)["structured_output"] == {"token": SECRET}
    )
    assert SECRET in dumps(events[0])


@pytest.mark.parametrize(
    "value",
    [
        "git clone https://ghp_SECRET0123456789abcdef@example.com/kept",
        "mysql -u kept -pSECRET shop",
        ["Host", "kept", "Authorization", "SECRET", "Accept", "*/*"],
    ],
    ids=["token in a URL", "mysql", "flat headers"],
)
def test_a_secret_with_no_key_of_its_own(value):
    call = {"type": "tool-call-complete", "toolCallId": "1", "toolName": "run", "args": {"input": value}}
    shown = json.dumps(summarize([call]).to_dict())
    assert ("SECRET" in shown, "kept" in shown) == (False, True)
