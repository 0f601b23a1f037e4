"""The manifest flow and the webhook's settings. The API also answers under /api/v3, as on GHES."""

import json
import secrets
from html import escape

from aiohttp import web
from yarl import URL

from tests.fake_github import api

ENTERPRISE = "/api/v3"
MANIFEST_FIELDS = {
    *("name", "url", "description", "public", "hook_attributes", "redirect_url", "callback_urls"),
    *("setup_url", "setup_on_update", "request_oauth_on_install"),
    *("default_events", "default_permissions"),
}


class Registration:
    def __init__(self, hub):
        self._hub = hub
        self._codes = {}
        self.manifests = []  # each as (organisation or None, manifest)
        self.makes_secret = True
        self.hook_config = {"content_type": "json", "insecure_ssl": "0", "secret": "********"}

    def add_routes(self, router):
        router.add_post("/settings/apps/new", self._show_manifest)
        router.add_post("/organizations/{organisation}/settings/apps/new", self._show_manifest)
        router.add_post("/settings/apps", self._create)
        router.add_get("/apps/{slug}/installations/new", self._show_installation)
        for prefix in ("", ENTERPRISE):
            router.add_post(prefix + "/app-manifests/{code}/conversions", self._convert)
            router.add_get(prefix + "/app/hook/config", self._get_hook_config)
            router.add_patch(prefix + "/app/hook/config", self._set_hook_config)
        for route in api.routes:
            router.add_route(route.method, ENTERPRISE + route.path, route.handler)

    def approve(self, manifest, state):
        """What the button on GitHub's page does. Returns where the browser is sent."""
        code = secrets.token_hex(20)
        self._codes[code] = manifest
        return str(URL(manifest["redirect_url"]).update_query(code=code, state=state))

    async def _show_manifest(self, request):
        text = (await request.post())["manifest"]
        manifest = json.loads(text)
        complete = manifest.get("url") and manifest.get("hook_attributes", {}).get("url")
        if not complete or manifest.keys() - MANIFEST_FIELDS or len(manifest["name"]) > 34:
            raise web.HTTPUnprocessableEntity(text="Invalid GitHub App configuration")
        self.manifests.append((request.match_info.get("organisation"), manifest))
        return _html(
            '<form method="post" action="/settings/apps">'
            f'<input type="hidden" name="manifest" value="{escape(text)}">'
            f'<input type="hidden" name="state" value="{escape(request.query["state"])}">'
            "<button>Create GitHub App</button></form>"
        )

    async def _create(self, request):
        fields = await request.post()
        raise web.HTTPFound(self.approve(json.loads(fields["manifest"]), fields["state"]))

    async def _show_installation(self, request):
        return _html(f"<h1>Install {escape(request.match_info['slug'])}</h1>")

    async def _convert(self, request):
        hub, manifest = self._hub, self._codes.pop(request.match_info["code"], None)
        if manifest is None:
            raise api.refuse(web.HTTPNotFound, "Not Found")
        hub.permissions, hub.events = manifest["default_permissions"], manifest["default_events"]
        hub.webhook_url = manifest["hook_attributes"]["url"]
        app = {
            "id": hub.app_id,
            "slug": hub.slug,
            "html_url": f"{hub.url}/apps/{hub.slug}",
            "client_secret": "a-client-secret",
            "pem": hub.private_key,
            "webhook_secret": hub.secret if self.makes_secret else None,
        }
        return web.json_response(app, status=201)

    async def _get_hook_config(self, request):
        if not api.as_app(request).webhook_url:
            raise api.refuse(web.HTTPNotFound, "Not Found")
        return web.json_response({"url": self._hub.webhook_url} | self.hook_config)

    async def _set_hook_config(self, request):
        api.as_app(request).secret = (await request.json())["secret"]
        return await self._get_hook_config(request)


def _html(body):
    return web.Response(
        text=f"<!doctype html><title>GitHub</title>{body}", content_type="text/html"
    )
