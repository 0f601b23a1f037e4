"""The set-up routes. Three secrets guard them:

- The link's token opens the form. It never reaches GitHub, not in a Referer header either.
- `state` goes to GitHub and back, and names the plan that a code belongs to.
- A cookie shows that the returning browser has opened the link, so `state` alone is worthless.

Every page is the answer to a GET, so that Back and reloading work.
"""

import asyncio
import hmac
import re
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.config.manifest import load_manifest
from bot.config.settings import Settings
from bot.errors import UserError
from bot.github import errors
from bot.setup import addresses, env_file, form
from bot.setup.form import Plan
from bot.setup.handover import Handover, OtherAppChosen
from bot.setup.responses import already_set_up, redirect
from bot.web.pages import POLICY, page

COOKIE = "ark_setup"
CODE = re.compile(r"[\w-]{1,200}", re.ASCII)
ORIGIN = re.compile(r"https?://[\w.:\[\]-]{1,300}", re.ASCII)
MAX_FORM_BYTES = 64 * 1024


@dataclass(frozen=True)
class Draft:
    """One submission of the form."""

    answers: Mapping[str, str] = field(default_factory=lambda: dict.fromkeys(form.FIELDS, ""))
    problems: Mapping[str, str] = field(default_factory=dict)
    plan: Plan | None = None
    origin: str = ""  # where the browser sees ARK


class Pages:
    def __init__(self, settings: Settings, handover: Handover, on_done: Callable[[], None]) -> None:
        self._settings = settings
        self._handover = handover
        self._on_done = on_done
        self._manifest = load_manifest()
        self._token = secrets.token_urlsafe(32)
        self._cookie = secrets.token_urlsafe(32)
        self._drafts: dict[str, Draft] = {}  # by `state`
        self.port = settings.port  # for the commands that the pages suggest

    @property
    def link_path(self) -> str:
        return f"/setup?token={self._token}"

    def application(self) -> web.Application:
        app = web.Application(client_max_size=MAX_FORM_BYTES)
        app.router.add_get("/setup", self._for_link_holder(self._ask))
        app.router.add_post("/setup", self._for_link_holder(self._submit))
        app.router.add_get("/setup/confirm", self._for_link_holder(self._confirm))
        app.router.add_post("/setup/confirm", self._for_link_holder(self._send_to_github))
        app.router.add_get("/setup/callback", self._finish, allow_head=False)
        app.router.add_get("/healthz", _alive)
        app.router.add_get("/readyz", _not_yet)
        app.router.add_post(addresses.WEBHOOK_PATH, _not_yet)
        app.router.add_get("/{anything:.*}", _locked)
        return app

    def _for_link_holder(self, handler: Handler) -> Handler:
        async def guarded(request: web.Request) -> web.StreamResponse:
            if self._handover.finished:
                return await already_set_up(request)
            if not _matches(request.query.get("token", ""), self._token):
                return await _locked(request)
            response = await handler(request)
            # Lax, since it must come along when GitHub sends the browser back.
            response.set_cookie(COOKIE, self._cookie, path="/setup", httponly=True, samesite="Lax")
            return response

        return guarded

    async def _ask(self, request: web.Request) -> web.Response:
        _, draft = self._draft(request)
        return page(
            "form",
            status=422 if draft.problems else 200,
            action=self.link_path,
            answers=draft.answers,
            problems=draft.problems,
            asks_for_server=form.asks_for_server(self._settings),
            asks_for_reviewer=form.asks_for_reviewer(self._settings),
            web_url=self._settings.github_web_url,
            max_name_chars=form.MAX_NAME_CHARS,
            port=self.port,
        )

    async def _submit(self, request: web.Request) -> web.Response:
        try:
            fields = await request.post()
        except (ValueError, LookupError):
            raise web.HTTPBadRequest(text="The form could not be read.") from None
        answers = {name: str(fields.get(name, "")) for name in form.FIELDS}
        try:
            plan = form.read_plan(answers, self._settings)
            await asyncio.to_thread(self._handover.rehearse)
            draft = Draft(answers, plan=plan, origin=_origin(request))
        except form.BadAnswers as bad:
            draft = Draft(answers, bad.problems)
        except UserError as error:
            draft = Draft(answers, {"storage": str(error)})
        self._drafts[state := secrets.token_urlsafe(32)] = draft
        return redirect(self._address("/setup/confirm" if draft.plan else "/setup", state))

    async def _confirm(self, request: web.Request) -> web.Response:
        state, draft = self._draft(request)
        if (plan := draft.plan) is None:
            return redirect(self._address("/setup", state))
        response = page(
            "confirm",
            plan=plan,
            action=self._address("/setup/confirm", state),
            manifest=plan.manifest_json(self._manifest, f"{draft.origin}/setup/callback"),
            permissions=self._manifest.default_permissions,
            foreign_path=addresses.has_foreign_path(plan.webhook_url),
            unencrypted=addresses.is_unencrypted(plan.webhook_url),
            relayed=addresses.host_of(plan.webhook_url) == addresses.RELAY,
            env_file=env_file.env_path(),
            port=self.port,
            back=self._address("/setup", state),
        )
        # Any host: browsers hold redirects to this too, and GitHub's may lead to a single sign-on.
        schemes = " ".join(sorted({"https:", f"{urlsplit(plan.web_url).scheme}:"}))
        response.headers["Content-Security-Policy"] = f"{POLICY}; form-action 'self' {schemes}"
        return response

    async def _send_to_github(self, request: web.Request) -> web.Response:
        """By way of ARK, so that a page left open past a restart or a set-up registers nothing."""
        state, draft = self._draft(request)
        if draft.plan is None:
            return redirect(self._address("/setup", state))
        return redirect(f"{draft.plan.apps_url}/new?state={state}", 307)  # posts the form again

    async def _finish(self, request: web.Request) -> web.Response:
        (state, draft), code = self._draft(request), request.query.get("code", "")
        if draft.plan is None or not _matches(request.cookies.get(COOKIE, ""), self._cookie):
            return page("locked", status=403, returning=True, outdated=False)

        def failed(status: int, cause: str, detail: str = "") -> web.Response:
            again = self._address("/setup/confirm", state)
            return page("failed", status, plan=draft.plan, cause=cause, detail=detail, again=again)

        if not CODE.fullmatch(code):
            return failed(400, "code")
        try:
            new = await asyncio.to_thread(self._handover.complete, draft.plan, code)
        except OtherAppChosen:
            return await already_set_up(request)
        except (errors.NotFound, errors.Invalid) as error:
            return failed(400, "code", f"{error}.")
        except errors.GitHubError as error:
            # Not 502, for which tunnels show a page of their own.
            return failed(503, "github", f"{error}.")
        except UserError as error:
            return failed(500, "storage", str(error))
        self._on_done()
        return redirect(new.installation_url)

    def _draft(self, request: web.Request) -> tuple[str, Draft]:
        state = request.query.get("state", "")
        return (state, self._drafts[state]) if state in self._drafts else ("", Draft())

    def _address(self, path: str, state: str) -> str:
        return f"{path}?token={self._token}&state={state}"


def _origin(request: web.Request) -> str:
    """Where the link's holder sees ARK. A proxy changes scheme and Host, but not Origin."""
    for origin in (request.headers.get("Origin", ""), f"{request.scheme}://{request.host}"):
        if ORIGIN.fullmatch(origin):
            return origin
    raise web.HTTPBadRequest(text="The Host header is malformed.")


def _matches(given: str, secret: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, secret)


async def _locked(request: web.Request) -> web.Response:
    return page("locked", status=403, returning=False, outdated="token" in request.query)


async def _alive(_request: web.Request) -> web.Response:
    return web.Response(text="ok")


async def _not_yet(_request: web.Request) -> web.Response:
    return web.Response(status=503, text="ARK is not set up yet.")
