"""The App as GitHub sees it, held against app.yml and the settings."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import islice
from urllib.parse import urlsplit

from bot.config.credentials import Credentials
from bot.config.manifest import load_manifest
from bot.config.settings import Settings
from bot.doctor.results import Checked, Result, Results, listed, run, skip
from bot.github import errors
from bot.github.app import App
from bot.github.connection import API_VERSION, PAGE_SIZE, Connection
from bot.github.models import Delivery, Registration
from bot.github.registering import retirement, webhook_config
from bot.setup import addresses

RECENT = timedelta(days=3)  # as long as github.com keeps a delivery
RANK = {"read": 1, "write": 2, "admin": 3}
GITHUB_CHECKS = ("api", "permissions", "events", "installations", "webhook", "deliveries")

ON_GENERAL = "in the App's settings on GitHub, under General"
ON_PERMISSIONS = "in the App's settings on GitHub, under Permissions & events"
UNREACHED = "Check that `ark serve` and its tunnel or proxy run, and the webhook's address."
DELIVERY_ADVICE = {
    400: "The request arrived changed. Let the proxy pass body and X-GitHub-* headers untouched.",
    401: "The App's webhook secret differs from ARK_WEBHOOK_SECRET. Make them the same, and "
    "restart ARK. If they are, a proxy changes the body or asks for a login.",
    403: "A proxy or firewall turns GitHub away. Let POST /webhook through.",
    404: "The webhook's address must lead to ARK's /webhook.",
    405: "The webhook's address must lead to ARK's /webhook.",
    413: "Let the proxy in front of ARK accept bodies of 25 MB.",
    500: "Look for the error in ARK's log, and in the proxy's.",
    503: "ARK was not set up, its database was away, or a proxy found it down. See /readyz.",
}


def check_github(settings: Settings) -> Checked:
    with closing(Connection(settings.github_api_url)) as connection:
        accepted: list[tuple[App, Registration]] = []
        yield from run("key", _key(settings, connection, accepted))
        if not accepted:
            yield from skip(GITHUB_CHECKS, "Needs a key that GitHub accepts.")
            return
        app, registration = accepted[0]
        yield from run("api", _api(app))
        yield from run("permissions", _permissions(registration))
        yield from run("events", _events(registration))
        yield from run("installations", _installations(app, registration))
        yield from run("webhook", _webhook(app, settings))
        yield from run("deliveries", _deliveries(app))


def _key(
    settings: Settings, connection: Connection, accepted: list[tuple[App, Registration]]
) -> Results:
    credentials = Credentials.from_settings(settings)
    if credentials is None:
        remedy = "Run this in the folder of `ark serve`, or run `ark serve` to register an App."
        yield Result("fail", "No credentials are set.", remedy)
        return
    app = App(connection, credentials.app_id, credentials.private_key)
    try:
        registration = app.registration()
    except (errors.Unauthorized, errors.NotFound) as error:
        yield Result(
            "fail",
            f"GitHub does not accept this key for App {credentials.app_id}: {error}.",
            "Check ARK_APP_ID, ARK_GITHUB_API_URL and this machine's clock. If they are right, "
            f"generate a new private key {ON_GENERAL}.",
        )
        return
    accepted.append((app, registration))
    yield Result("ok", f"GitHub accepts it for {registration.slug} (App {credentials.app_id}).")


def _api(app: App) -> Results:
    if announced := retirement(app):
        text = f"GitHub is retiring version {API_VERSION}, which ARK speaks ({announced})."
        yield Result("warn", text, "Upgrade ARK before then.")
    else:
        yield Result("ok", f"GitHub announces no end for version {API_VERSION}.")


def _permissions(registration: Registration) -> Results:
    needed = load_manifest().default_permissions
    if missing := _beyond(needed, registration.permissions):
        remedy = f"Grant that {ON_PERMISSIONS}. Each installation must then accept it."
        yield Result("fail", f"The App lacks {listed(missing)}.", remedy)
    if surplus := _beyond(registration.permissions, needed):
        remedy = f"Reduce it to what app.yml asks for {ON_PERMISSIONS}."
        yield Result("warn", f"The App has more than it needs: {listed(surplus)}.", remedy)
    if not (missing or surplus):
        yield Result("ok", "Exactly those of app.yml.")


def _events(registration: Registration) -> Results:
    needed, subscribed = set(load_manifest().default_events), set(registration.events)
    if missing := needed - subscribed:
        yield Result("fail", f"The App misses {listed(missing)}.", f"Subscribe {ON_PERMISSIONS}.")
    if surplus := subscribed - needed:
        remedy = f"Unsubscribe {ON_PERMISSIONS}."
        yield Result("warn", f"ARK has no use for {listed(surplus)}.", remedy)
    if needed == subscribed:
        yield Result("ok", "Exactly those of app.yml.")


def _installations(app: App, registration: Registration) -> Results:
    manifest, installed = load_manifest(), list(app.installations())
    needed = manifest.default_permissions
    accept = (
        "Once the App asks for that, an owner of the account must accept the request in the "
        "installation's settings."
    )
    accounts: dict[Result, list[str]] = defaultdict(list)
    for grant in installed:
        account = grant.account or f"installation {grant.id}"
        unheard = {f"{event} events" for event in set(manifest.default_events) - set(grant.events)}
        if missing := _beyond(needed, grant.permissions) | unheard:
            accounts[Result("fail", f"lacks {listed(missing)}.", accept)].append(account)
        if surplus := _beyond(grant.permissions, needed):
            remedy = f"Reduce the App's permissions {ON_PERMISSIONS}."
            accounts[Result("warn", f"grants needless {listed(surplus)}.", remedy)].append(account)
        if grant.suspended_at:
            remedy = "Whoever suspended it can lift that in the installation's settings."
            accounts[Result("warn", "suspended, so ARK does nothing.", remedy)].append(account)
    for result, names in accounts.items():
        yield Result(result.status, f"On {listed(names)}: {result.text}", result.remedy)
    if not installed:
        remedy = f"Install it at {registration.html_url}/installations/new"
        yield Result("fail", "The App is not installed anywhere.", remedy)
    elif not accounts:
        yield Result("ok", f"On {listed([one.account or str(one.id) for one in installed])}.")


def _webhook(app: App, settings: Settings) -> Results:
    try:
        hook = webhook_config(app)
    except errors.NotFound:
        hook = None
    if not (hook and hook.url):
        remedy = f"Make the webhook active, and give it ARK's public address, {ON_GENERAL}."
        yield Result("fail", "The App has no webhook address.", remedy)
        return
    shown, problems = _without_secrets(hook.url), []
    if addresses.is_out_of_reach(hook.url, settings.github_web_url):
        remedy = f"Set a public address, or a tunnel's, {ON_GENERAL}."
        problems.append(Result("fail", f"GitHub cannot reach {shown}.", remedy))
    if not hook.secret:
        remedy = f"Set it to the value of ARK_WEBHOOK_SECRET {ON_GENERAL}."
        problems.append(Result("fail", "It has no secret, so ARK refuses every delivery.", remedy))
    if addresses.has_foreign_path(hook.url):
        remedy = f"Unless a proxy rewrites the path, correct it {ON_GENERAL}."
        problems.append(Result("warn", f"The path of {shown} is not /webhook.", remedy))
    if addresses.is_unencrypted(hook.url) or hook.insecure_ssl:
        remedy = f"Use an https address, with SSL verification on, {ON_GENERAL}."
        problems.append(Result("warn", "Deliveries can be read on their way.", remedy))
    if hook.content_type != "json":
        remedy = 'ARK reads forms too, but relays may not. PATCH /app/hook/config sets "json".'
        problems.append(Result("warn", f"Its content type is {hook.content_type}.", remedy))
    yield from problems or [Result("ok", f"{shown}, as signed JSON.")]


def _deliveries(app: App) -> Results:
    latest: dict[str, Delivery] = {}  # newest first; a redelivery stands for its earlier tries
    try:
        for one in islice(app.deliveries(), PAGE_SIZE):
            # GitHub pings a new App at once, before ARK can have its secret.
            too_early = one.event == "ping" and one.status_code == 503
            if one.delivered_at > datetime.now(UTC) - RECENT and not too_early:
                latest.setdefault(one.guid, one)
    except errors.NotFound:
        yield Result("skip", "GitHub lists no deliveries for this App.")
        return
    failed = [one for one in latest.values() if not 200 <= one.status_code < 300]
    if not latest:
        remedy = "Open or edit an issue where the App is installed, then run this again."
        yield Result("warn", f"None in the last {RECENT.days} days.", remedy)
    elif not failed:
        yield Result("ok", f"None of the last {len(latest)} failed.")
    for code, count in Counter(one.status_code for one in failed).items():
        last = next(one for one in failed if one.status_code == code)
        when = f"{last.delivered_at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
        cause = f"HTTP {code}" if code else last.status
        text = f"{count} of the last {len(latest)} failed ({cause}), most recently at {when}."
        advice = DELIVERY_ADVICE.get(code, UNREACHED)
        if 300 <= code < 400:
            advice = "GitHub follows no redirect. Give the webhook the final address."
        if last is next(iter(latest.values())):
            yield Result("fail", text, f"{advice} Then edit an issue, and run this again.")
        else:
            yield Result("warn", text, f"The newest did not fail so. If it recurs: {advice}")


def _beyond(these: Mapping[str, str], those: Mapping[str, str]) -> set[str]:
    """The permissions in `these` that `those` do not cover."""
    return {
        f"{name} ({access})"
        for name, access in these.items()
        if RANK.get(access, 0) > RANK.get(those.get(name, ""), 0)
    }


def _without_secrets(url: str) -> str:
    """A password or a query may be one, and a relay's channel lets anyone listen in."""
    parts = urlsplit(url)
    path = "/…" if addresses.host_of(url) == addresses.RELAY else parts.path
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"
