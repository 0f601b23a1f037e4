"""The set-up's redirects, and the page that stays when set-up is over."""

from aiohttp import web

from bot.web.pages import HEADERS, page


def redirect(location: str, status: int = 303) -> web.Response:
    return web.Response(status=status, headers=HEADERS | {"Location": location})


async def already_set_up(request: web.Request) -> web.Response:
    """For an old tab or the Back button."""
    return page("finished", status=410, returning="code" in request.query)


AFTER_SET_UP = [web.route("*", "/setup{rest:(/.*)?}", already_set_up)]
