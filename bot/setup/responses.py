"""The set-up's pages as HTTP responses, and the one that stays when set-up is over."""

from aiohttp import web

from templates.setup import STYLE_SOURCE, render_page

POLICY = f"default-src 'none'; style-src {STYLE_SOURCE}; base-uri 'none'; frame-ancestors 'none'"
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": f"{POLICY}; form-action 'self'",
    # Not no-referrer, with which a browser would not name its origin either.
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def page(name: str, /, status: int = 200, **values: object) -> web.Response:
    text = render_page(name, **values)
    return web.Response(status=status, text=text, content_type="text/html", headers=HEADERS)


def redirect(location: str, status: int = 303) -> web.Response:
    return web.Response(status=status, headers=HEADERS | {"Location": location})


async def already_set_up(request: web.Request) -> web.Response:
    """For an old tab or the Back button."""
    return page("finished", status=410, returning="code" in request.query)


AFTER_SET_UP = [web.route("*", "/setup{rest:(/.*)?}", already_set_up)]
