import pytest

from bot.config.settings import Settings
from bot.setup.form import FIELDS, BadAnswers, read_plan
from tests.ark_process import PROJECT

GOOD = dict.fromkeys(FIELDS, "") | {"name": "ARK", "webhook": "https://ark.example.com"}
REVIEWER = {"reviewer_url": "http://localhost:11434/v1", "reviewer_model": "large:70b"}


def plan(**answers):
    return read_plan(GOOD | answers, Settings())


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        (" ark.example.com ", "https://ark.example.com/webhook"),
        ("https://ark.example.com/webhook/", "https://ark.example.com/webhook"),
        ("http://ark.example.com:8080/", "http://ark.example.com:8080/webhook"),
        ("https://example.com/ark/in?a=b", "https://example.com/ark/in?a=b"),
        ("https://bücher.example", "https://xn--bcher-kva.example/webhook"),
        ("https://smee.io/aB3dE", "https://smee.io/aB3dE"),
    ],
)
def test_webhook_addresses(typed, sent):
    assert plan(webhook=typed).webhook_url == sent


@pytest.mark.parametrize(
    ("typed", "api_url", "web_url"),
    [
        ("", "https://api.github.com", "https://github.com"),
        ("www.github.com", "https://api.github.com", "https://github.com"),
        ("git.example.com", "https://git.example.com/api/v3", "https://git.example.com"),
        ("https://git.lan:8443/api/v3/", "https://git.lan:8443/api/v3", "https://git.lan:8443"),
        ("https://acme.ghe.com/", "https://api.acme.ghe.com", "https://acme.ghe.com"),
    ],
)
def test_servers(typed, api_url, web_url):
    chosen = plan(server=typed)
    assert (chosen.api_url, chosen.apps_url) == (api_url, f"{web_url}/settings/apps")


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        *(("name", text) for text in ("", " - ", "x" * 35, "a\x1b[2J")),
        *(("organisation", text) for text in ("@", "a/b", "..", "a?b", "a b", "x" * 40)),
        *(("server", text) for text in ("http://git.example.com", "git.example.com/acme", "a b")),
        *(("webhook", text) for text in ("", "javascript:alert(1)", "https://u:p@example.com")),
        *(("webhook", text) for text in ("localhost:3000", "http://127.1", "http://[::1]:3000")),
        *(("webhook", text) for text in ("http://192.168.1.5", "https://ark", "https://a.local")),
        *(("webhook", text) for text in ("smee.io/new", "smee.io/a;b", "example.com/setup")),
    ],
)
def test_refusals_name_their_field(field, typed):
    with pytest.raises(BadAnswers) as refusal:
        plan(**{field: typed})
    assert list(refusal.value.problems) == [field]


@pytest.mark.parametrize("field", ["webhook", "server"])
@pytest.mark.parametrize(
    "typed",
    [
        *("https://ark.example,com", "ark..example.com", "-ark.example.com", "ark.example.com;"),
        *("3000", "https://3000", "8.8.8", "host", "https://[::1"),
        *("https//host", "https:/host", "https:///a.example", "https://https://a.example"),
    ],
)
def test_a_mistyped_address_is_refused_even_where_any_could_be_reached(field, typed):
    with pytest.raises(BadAnswers) as refusal:
        plan(**{"server": "git.lan", field: typed})
    assert "Give a web address" in refusal.value.problems[field]


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        *(("reviewer_url", text) for text in ("", "localhost:11434")),
        ("reviewer_model", ""),
        *(("reviewer_api_key", text) for text in ("“key”", "a b", "${HOME}")),
    ],
)
def test_a_reviewer_is_whole_or_refused(field, typed):
    with pytest.raises(BadAnswers) as refusal:
        plan(**REVIEWER | {field: typed})
    assert list(refusal.value.problems) == [field]


def test_a_reviewer_in_the_settings_outranks_the_form(monkeypatch):
    assert plan(**REVIEWER).reviewer["ARK_REVIEWER_MODEL"] == "large:70b"
    monkeypatch.setenv("ARK_REVIEWER_MODEL", "other")
    assert plan(**REVIEWER).reviewer == {}


def test_an_enterprise_server_reaches_its_own_network():
    assert plan(server="git.lan", webhook="http://10.0.0.5").webhook_url.endswith(".5/webhook")


def test_the_setting_outranks_the_form(monkeypatch):
    monkeypatch.setenv("ARK_GITHUB_API_URL", "https://git.example.com/api/v3")
    assert plan(server="other.example.com").web_url == "https://git.example.com"


def test_the_docs_list_every_setting():
    page = (PROJECT / "docs" / "set-up.md").read_text(encoding="utf-8")
    for name, field in Settings.model_fields.items():
        assert f"| `{field.validation_alias or f'ARK_{name.upper()}'}` |" in page
