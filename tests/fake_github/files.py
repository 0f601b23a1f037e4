"""What GitHub serves without a token: attachments, gists and the storage behind them."""

import asyncio
import contextlib
import itertools
import secrets
from urllib.parse import quote

from aiohttp import web

GIST_INLINE_CHARS = 1024 * 1024
SIGNATURE = "X-Amz-Signature=5e1f0c9a7b3d"


class Files:
    def __init__(self):
        self.url = ""
        self._ids = itertools.count(1001)
        self._attachments = {}
        self._gists = {}
        self._listings = {}
        self._blobs = {}

    def add_routes(self, router):
        router.add_get(r"/user-attachments/files/{id:\d+}/{name}", self._get_attachment)
        router.add_get(r"/{owner}/{repo}/files/{id:\d+}/{name}", self._get_attachment)
        router.add_get("/gists/{id}", self._get_gist)
        router.add_get("/api/v3/gists/{id}", self._get_gist)
        router.add_get("/gist/{owner}/{id}/raw/{name}", self._get_raw_gist)
        router.add_get(r"/storage/{id:\d+}", self._get_blob)

    def attach(self, name, content):
        """The link to paste into an issue."""
        return self.redirect(name, self.blob(content))

    def redirect(self, name, target):
        """An attachment that leads to `target`, or to itself if that is None."""
        number = next(self._ids)
        link = f"{self.url}/user-attachments/files/{number}/{quote(name)}"
        self._attachments[number] = target or link
        return link

    def gist(self, files):
        gist_id = secrets.token_hex(16)
        self._gists[gist_id] = files
        return f"https://gist.github.com/reporter/{gist_id}"

    def gist_listing(self, listing):
        """A gist that the API describes with exactly this JSON."""
        link = self.gist({})
        self._listings[link.rpartition("/")[2]] = listing
        return link

    def blob(self, content, *, status=200, headers=None, drip_seconds=None):
        """A signed, direct URL. With `drip_seconds`, each byte comes after that pause."""
        number = next(self._ids)
        self._blobs[number] = (content, status, headers, drip_seconds)
        return f"{self.url}/storage/{number}?{SIGNATURE}"

    async def _get_attachment(self, request):
        target = _find(self._attachments, int(request.match_info["id"]))
        return web.Response(status=302, headers={"Location": target, "Set-Cookie": "_gh_sess=1"})

    async def _get_gist(self, request):
        gist_id = request.match_info["id"]
        if gist_id in self._listings:
            return web.json_response(self._listings[gist_id])
        files = {
            name: {
                "filename": name,
                "raw_url": f"{self.url}/gist/reporter/{gist_id}/raw/{quote(name)}",
                "truncated": len(text) > GIST_INLINE_CHARS,
                "content": text[:GIST_INLINE_CHARS],
            }
            for name, text in _find(self._gists, gist_id).items()
        }
        return web.json_response({"id": gist_id, "public": True, "files": files})

    async def _get_raw_gist(self, request):
        files = _find(self._gists, request.match_info["id"])
        return web.Response(text=_find(files, request.match_info["name"]))

    async def _get_blob(self, request):
        if request.query_string != SIGNATURE:
            raise web.HTTPForbidden
        content, status, headers, drip_seconds = _find(self._blobs, int(request.match_info["id"]))
        if drip_seconds is None:
            return web.Response(body=content, status=status, headers=headers)
        response = web.StreamResponse(status=status, headers=headers)
        await response.prepare(request)
        with contextlib.suppress(ConnectionError):
            for byte in content:
                await asyncio.sleep(drip_seconds)
                await response.write(bytes([byte]))
        return response


def _find(things, key):
    if key not in things:
        raise web.HTTPNotFound
    return things[key]
