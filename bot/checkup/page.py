"""The page's one address: GET shows the form or an example, and POST a diagnosis."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import get_args
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.analysis.examination import Examiner, assess
from bot.checkup.examples import NAMES, example_files
from bot.checkup.form import LIMITS, Form, read_form
from bot.config.repository import Config
from bot.config.settings import Settings
from bot.downloads.unpacking import Unpacker
from bot.offline.report_file import parse_report
from classifiers.text.blocks import read_blocks
from classifiers.values import Language, Log, LogProblem, Report
from templates.pages import Checkup, render_checkup

MAX_CHARS_READ = 4 * 1024**2  # of logs: more would take over two seconds

_OWN_HOSTS = ("127.0.0.1", "localhost")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page states the rest itself
    "X-Content-Type-Options": "nosniff",
}
_LANGUAGES: dict[str, Language] = {language: language for language in get_args(Language)}


class Page:
    def __init__(self, settings: Settings, config: Config) -> None:
        self._examiner = Examiner.from_settings(settings, cached=False)
        self._config = config
        self._reviewer = urlsplit(settings.reviewer_url or "").hostname if config.reviewer else None
        self._one_at_a_time = ThreadPoolExecutor(1)

    def application(self) -> web.Application:
        app = web.Application(middlewares=[_only_its_own_site])
        app.add_routes([web.get("/", self._show), web.post("/", self._diagnose)])
        return app

    def warm_up(self) -> None:
        """Loads the model and the templates, so that the first diagnosis is as quick as any."""
        self._render(_example(NAMES[0]), "en", review=False)

    async def _show(self, request: web.Request) -> web.Response:
        form = _example(request.query.get("example", ""))
        form.fields["language"] = request.query.get("language", "")
        return await self._answer(request, form, review=False)

    async def _diagnose(self, request: web.Request) -> web.Response:
        form = await read_form(request)
        # A change of language is no wish to send the text anywhere.
        pressed = "switch" not in form.fields
        if pressed and _is_empty(form):
            form.problem = form.problem or "empty"
        return await self._answer(request, form, review=pressed and "review" in form.fields)

    async def _answer(self, request: web.Request, form: Form, *, review: bool) -> web.Response:
        browser = _LANGUAGES.get(request.headers.get("Accept-Language", "")[:2], "en")
        html = await asyncio.wrap_future(
            self._one_at_a_time.submit(self._render, form, browser, review=review)
        )
        status = (
            413 if form.problem in ("long-text", "large-logs") else 400 if form.problem else 200
        )
        return web.Response(text=html, status=status, content_type="text/html", headers=_HEADERS)

    def _render(self, form: Form, browser: Language, *, review: bool) -> str:
        wanted = form.fields.get("switch") or form.fields.get("language") or self._config.language
        chosen, example = _LANGUAGES.get(wanted), form.fields.get("example", "")
        page = Checkup(
            chosen or browser,
            NAMES,
            LIMITS,
            self._reviewer,
            review="review" in form.fields,
            chosen=chosen,
            text=form.text,
            example_log=example if example in example_files() else None,
        )
        if not form.problem and not _is_empty(form):
            page = self._diagnosed(page, form, review=review)
        return render_checkup(replace(page, problem=form.problem))

    def _diagnosed(self, page: Checkup, form: Form, *, review: bool) -> Checkup:
        example = (
            [(page.example_log, example_files()[page.example_log])] if page.example_log else []
        )
        logs, problems = _unpacked(form.logs + example)
        if not (form.text.strip() or any(log.text.strip() for log in logs)):
            form.problem = "unreadable-logs"
            return page
        assessment = assess(replace(_pasted(form.text), logs=tuple(logs)), problems)
        examination = self._examiner.examine(
            assessment, config=self._config, asked=True, review=review
        )
        language = page.chosen or ("zh" if examination.language == "zh" else page.language)
        title = assessment.document.title
        return replace(page, language=language, title=title, examination=examination)


def _example(name: str) -> Form:
    text = example_files().get(f"{name}.md", b"").decode()
    return Form({"text": text, "example": f"{name}.log", "review": "on"})


def _is_empty(form: Form) -> bool:
    return not (form.text.strip() or form.logs or form.fields.get("example") in example_files())


def _unpacked(files: list[tuple[str, bytes]]) -> tuple[list[Log], list[LogProblem]]:
    """Each file has an equal share of the room."""
    logs, problems = [], []
    for name, content in files:
        unpacker = Unpacker(chars=MAX_CHARS_READ // len(files))
        unpacker.add(name, content)
        logs += unpacker.logs
        problems += unpacker.problems
    return logs, problems


def _pasted(text: str) -> Report:
    """The first line is a title, unless the text opens with what a program printed."""
    first = next(read_blocks(text.strip()[:2000]), None)
    return Report("", text) if first and first.kind in ("log", "code") else parse_report(text)


@web.middleware
async def _only_its_own_site(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Another site can post here, or point a name of its own at the loopback address."""
    host = request.headers.get("Host", "")
    if (
        host.rsplit(":", 1)[0].lower() not in _OWN_HOSTS
        or request.headers.get("Origin", f"http://{host}") != f"http://{host}"
        or request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    ):
        raise web.HTTPForbidden(
            text="This page answers no other site. Enter the address that `ark checkup` printed."
        )
    return await handler(request)
