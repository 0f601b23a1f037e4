"""The set-up routes. Three secrets guard them:

- The link's token opens the form. It never reaches GitHub, not in a Referer header either.
- `state` goes to GitHub and back, and names the plan that a code belongs to.
- A cookie shows that the returning browser has opened the link, so `state` alone is worthless.
"""

import asyncio
import hmac
import re
import secrets
from collections.abc import Callable, Mapping
from urllib.parse import urlencode, urlsplit

from aiohttp import web

from bot.config.manifest import load_manifest
from bot.config.settings import Settings
from bot.errors import UserError
from bot.github import errors
from bot.setup import addresses, env_file, form
from bot.setup.form import Plan
from bot.setup.handover import Handover
from templates.setup import STYLE_SOURCE, render_page

COOKIE = "ark_setup"
CODE = re.compile(r"[\w-]{1,200}", re.ASCII)
ORIGIN = re.compile(r"https?://[\w.:\[\]-]{1,300}", re.ASCII)
MAX_FORM_BYTES = 64 * 1024

POLICY = f"default-src 'none'; style-src {STYLE_SOURCE}; base-uri 'none'; frame-ancestors 'none'"
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": f"{POLICY}; form-action 'self'",
    # Not no-referrer, with which a browser would not name its origin either.
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Pages:
    def __init__(self, settings: Settings, handover: Handover, on_done: Callable[[], None]) -> None:
        self._settings = settings
        self._handover = handover
        self._on_done = on_done
        self._manifest = load_manifest()
        self._token = secrets.token_urlsafe(32)
        self._cookie = secrets.token_urlsafe(32)
        self._plans: dict[str, Plan] = {}  # by `state`
        self.port = settings.port  # for the commands that the pages suggest

    @property
    def link_path(self) -> str:
        return f"/setup?token={self._token}"

    def application(self) -> web.Application:
        app = web.Application(client_max_size=MAX_FORM_BYTES)
        app.on_response_prepare.append(_add_headers)
        app.router.add_get("/", _locked)
        app.router.add_get("/setup", self._ask)
        app.router.add_post("/setup", self._confirm)
        app.router.add_get("/setup/callback", self._finish, allow_head=False)
        app.router.add_get("/healthz", _alive)
        app.router.add_get("/readyz", _not_yet)
        app.router.add_post(addresses.WEBHOOK_PATH, _not_yet)
        return app

    async def _ask(self, request: web.Request) -> web.Response:
        if not self._holds_link(request):
            return await _locked(request)
        return self._with_cookie(self._form(_answers(request.query)))

    async def _confirm(self, request: web.Request) -> web.Response:
        if not self._holds_link(request):
            return await _locked(request)
        try:
            answers = _answers(await request.post())
        except (ValueError, LookupError):
            raise web.HTTPBadRequest(text="The form could not be read.") from None
        try:
            plan = form.read_plan(answers, self._settings)
            await asyncio.to_thread(self._handover.rehearse)
        except form.BadAnswers as bad:
            return self._form(answers, bad.problems, status=422)
        except UserError as error:
            return self._form(answers, {"storage": str(error)}, status=500)
        state = secrets.token_urlsafe(32)
        self._plans[state] = plan
        response = _page(
            "confirm",
            plan=plan,
            action=f"{plan.apps_url}/new?state={state}",
            manifest=plan.manifest_json(self._manifest, f"{_origin(request)}/setup/callback"),
            permissions=self._manifest.default_permissions,
            foreign_path=addresses.has_foreign_path(plan.webhook_url),
            unencrypted=addresses.is_unencrypted(plan.webhook_url),
            relayed=addresses.host_of(plan.webhook_url) == addresses.RELAY,
            env_file=env_file.env_path(),
            port=self.port,
            back=f"{self.link_path}&{urlencode(answers)}",
        )
        # Any host: browsers hold redirects to this too, and GitHub's may lead to a single sign-on.
        schemes = " ".join(sorted({"https:", f"{urlsplit(plan.web_url).scheme}:"}))
        response.headers["Content-Security-Policy"] = f"{POLICY}; form-action {schemes}"
        return self._with_cookie(response)

    async def _finish(self, request: web.Request) -> web.Response:
        plan, code = self._plans.get(request.query.get("state", "")), request.query.get("code", "")
        if plan is None or not _matches(request.cookies.get(COOKIE, ""), self._cookie):
            return _page("locked", status=403, returning=True)
        if not CODE.fullmatch(code):
            return _page("failed", status=400, plan=plan, cause="code", detail="")
        try:
            new = await asyncio.to_thread(self._handover.complete, plan.api_url, code)
        except (errors.NotFound, errors.Invalid) as error:
            return _page("failed", status=400, plan=plan, cause="code", detail=f"{error}.")
        except errors.GitHubError as error:
            # Not 502, for which tunnels show a page of their own.
            return _page("failed", status=503, plan=plan, cause="github", detail=f"{error}.")
        except UserError as error:
            return _page("failed", status=500, plan=plan, cause="storage", detail=str(error))
        self._on_done()
        response = web.Response(status=303, headers={"Location": new.installation_url})
        response.del_cookie(COOKIE, path="/setup")
        return response

    def _holds_link(self, request: web.Request) -> bool:
        token = request.query.get("token", "")
        return self._handover.finished is None and _matches(token, self._token)

    def _form(
        self, answers: dict[str, str], problems: dict[str, str] | None = None, status: int = 200
    ) -> web.Response:
        return _page(
            "form",
            status=status,
            action=self.link_path,
            answers=answers,
            problems=problems or {},
            asks_for_server=form.asks_for_server(self._settings),
            web_url=self._settings.github_web_url,
            max_name_chars=form.MAX_NAME_CHARS,
            port=self.port,
        )

    def _with_cookie(self, response: web.Response) -> web.Response:
        # Lax, since it must come along when GitHub sends the browser back.
        response.set_cookie(COOKIE, self._cookie, path="/setup", httponly=True, samesite="Lax")
        return response


def _answers(fields: Mapping[str, object]) -> dict[str, str]:
    given = {name: fields.get(name) for name in form.FIELDS}
    return {name: value if isinstance(value, str) else "" for name, value in given.items()}


def _origin(request: web.Request) -> str:
    """Where the link's holder sees ARK. A proxy changes scheme and Host, but not Origin."""
    for origin in (request.headers.get("Origin", ""), f"{request.scheme}://{request.host}"):
        if ORIGIN.fullmatch(origin):
            return origin
    raise web.HTTPBadRequest(text="The Host header is malformed.")


def _matches(given: str, secret: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, secret)


def _page(name: str, /, status: int = 200, **values: object) -> web.Response:
    return web.Response(status=status, text=render_page(name, **values), content_type="text/html")


async def _add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)


async def _locked(_request: web.Request) -> web.Response:
    return _page("locked", status=403, returning=False)


async def _alive(_request: web.Request) -> web.Response:
    return web.Response(text="ok")


async def _not_yet(_request: web.Request) -> web.Response:
    return web.Response(status=503, text="ARK is not set up yet.")
