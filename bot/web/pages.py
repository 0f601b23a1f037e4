"""A page as an HTTP response."""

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
