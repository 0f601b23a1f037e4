"""The REST and GraphQL routes that ARK uses, with GitHub's authentication and permissions."""

import base64
import json
import secrets
import time
from datetime import UTC, datetime, timedelta

import jwt
from aiohttp import web

from tests.fake_github.state import timestamp

HUB = web.AppKey("hub", object)
MAX_BODY = 65_536
routes = web.RouteTableDef()


def refuse(kind, message, **arguments):
    body = json.dumps({"message": message})
    return kind(text=body, content_type="application/json", **arguments)


def bearer(request):
    return request.headers.get("Authorization", "").partition(" ")[2]


def author(request):
    hub = request.app[HUB]
    return "github-actions[bot]" if bearer(request) in hub.workflow_tokens else hub.login


def as_app(request):
    hub = request.app[HUB]
    try:
        claims = jwt.decode(bearer(request), hub.public_key, algorithms=["RS256"])
    except jwt.InvalidTokenError:
        raise refuse(web.HTTPUnauthorized, "A JSON web token could not be decoded") from None
    if str(claims["iss"]) != str(hub.app_id):
        raise refuse(web.HTTPNotFound, "Integration not found")
    return hub


def caller(request, permission):
    """The calling installation, or None for a person, who may only read."""
    hub, token = request.app[HUB], bearer(request)
    writes = request.method != "GET" and not request.path.endswith("/graphql")
    if token in ("", hub.user_token) and not writes:
        return None
    installation = hub.installations.get(hub.tokens.get(token))
    if installation is None:
        raise refuse(web.HTTPUnauthorized, "Bad credentials")
    if installation.suspended:
        raise refuse(web.HTTPForbidden, "This installation has been suspended")
    if time.time() >= installation.quota_reset:
        installation.quota, installation.quota_reset = hub.hourly_quota, time.time() + 3600
    spent = installation.quota == 0
    installation.quota = max(0, installation.quota - 1)
    hub.quota_headers[id(request)] = {
        "x-ratelimit-limit": str(hub.hourly_quota),
        "x-ratelimit-remaining": str(installation.quota),
        "x-ratelimit-reset": str(int(installation.quota_reset) + 1),
        "x-ratelimit-resource": "core",
    }
    if spent:
        raise refuse(web.HTTPForbidden, "API rate limit exceeded for installation")
    permissions = hub.workflow_tokens.get(token, hub.permissions)
    if permissions.get(permission) not in (("write",) if writes else ("read", "write")):
        raise refuse(web.HTTPForbidden, "Resource not accessible by integration")
    return installation


def may_see(request, installation, repo):
    if installation is None:
        return not repo.private or bearer(request)
    shared = repo.full_name.endswith("/.github") and not repo.private and request.method == "GET"
    return shared or repo.installation_id == installation.id


def repo_of(request, permission="issues"):
    hub, installation = request.app[HUB], caller(request, permission)
    name = request.match_info["repo"]
    if name.startswith("repositories/"):
        repo = hub.repos.get(int(name.partition("/")[2]))
    else:
        name = name.removeprefix("repos/")
        repo = hub.named(name)
        former = next((r for r in hub.repos.values() if name in r.former_names), None)
        if repo is None and former:
            moved = request.path_qs.replace(f"repos/{name}", f"repositories/{former.id}")
            raise refuse(web.HTTPMovedPermanently, "Moved Permanently", location=hub.url + moved)
    if repo is None or not may_see(request, installation, repo):
        raise refuse(web.HTTPNotFound, "Not Found")
    if repo.archived and request.method != "GET":
        raise refuse(web.HTTPForbidden, "Repository was archived so is read-only.")
    return repo


def issue_of(request):
    repo, number = repo_of(request), int(request.match_info["number"])
    if number in repo.transferred:
        target, new_number = repo.transferred[number]
        location = f"{request.app[HUB].url}/repos/{target.full_name}/issues/{new_number}"
        raise refuse(web.HTTPMovedPermanently, "Moved Permanently", location=location)
    if number in repo.deleted:
        raise refuse(web.HTTPGone, "This issue was deleted")
    if number not in repo.issues:
        raise refuse(web.HTTPNotFound, "Not Found")
    return repo, number


def comment_of(request):
    repo = repo_of(request)
    _, comment = repo.find_comment(int(request.match_info["id"]))
    if comment is None:
        raise refuse(web.HTTPNotFound, "Not Found")
    return repo, comment


async def fields_of(request):
    fields = await request.json()
    if len(fields.get("body", "")) > MAX_BODY:
        raise refuse(web.HTTPUnprocessableEntity, "Body is too long")
    return fields


def paged(request, items, wrap=lambda page: page):
    size = min(int(request.query.get("per_page", 30)), 100)
    start = int(request.query.get("after", 0))
    headers = {}
    if start + size < len(items):
        headers["Link"] = f'<{request.url.update_query(after=start + size)}>; rel="next"'
    return web.json_response(wrap(items[start : start + size]), headers=headers)


def installation_json(hub, installation):
    return {
        "id": installation.id,
        "account": {"login": "acme"},
        "suspended_at": timestamp() if installation.suspended else None,
        "permissions": hub.permissions,
        "events": hub.events,
    }


@routes.get("/app")
async def get_app(request):
    hub = as_app(request)
    return web.json_response(
        {
            "id": hub.app_id,
            "slug": hub.slug,
            "html_url": f"{hub.url}/apps/{hub.slug}",
            "permissions": hub.permissions,
            "events": hub.events,
        }
    )


@routes.get("/app/installations")
async def list_installations(request):
    hub = as_app(request)
    return paged(request, [installation_json(hub, each) for each in hub.installations.values()])


@routes.post("/app/installations/{id}/access_tokens")
async def mint_token(request):
    hub = as_app(request)
    installation = hub.installations.get(int(request.match_info["id"]))
    if installation is None:
        raise refuse(web.HTTPNotFound, "Not Found")
    if installation.suspended:
        raise refuse(web.HTTPForbidden, "This installation has been suspended")
    token = f"ghs_{secrets.token_hex(18)}"
    hub.tokens[token] = installation.id
    expires_at = timestamp(datetime.now(UTC) + timedelta(hours=1))
    return web.json_response({"token": token, "expires_at": expires_at}, status=201)


@routes.get("/app/hook/deliveries")
async def list_deliveries(request):
    listed = [
        {key: value for key, value in delivery.items() if key != "request"}
        for delivery in reversed(as_app(request).deliveries)
    ]
    return paged(request, listed)


@routes.get("/app/hook/deliveries/{id}")
async def get_delivery(request):
    wanted = int(request.match_info["id"])
    return web.json_response(next(d for d in as_app(request).deliveries if d["id"] == wanted))


@routes.get("/installation/repositories")
async def list_repositories(request):
    installation = caller(request, "metadata")
    repos = request.app[HUB].repos.values()
    granted = [repo.json() for repo in repos if repo.installation_id == installation.id]
    return paged(request, granted, lambda page: {"total_count": len(granted), "repositories": page})


@routes.get("/repos/{owner}/{name}/installation")
async def get_installation(request):
    hub = as_app(request)
    repo = hub.named("{owner}/{name}".format(**request.match_info))
    if repo is None or repo.installation_id not in hub.installations:
        raise refuse(web.HTTPNotFound, "Not Found")
    return web.json_response(installation_json(hub, hub.installations[repo.installation_id]))


REPO = r"/{repo:repos/[^/]+/[^/]+|repositories/\d+}"
ISSUE = REPO + r"/issues/{number:\d+}"
COMMENT = REPO + r"/issues/comments/{id:\d+}"


@routes.get(REPO)
async def get_repository(request):
    return web.json_response(repo_of(request, "metadata").json())


@routes.get(REPO + "/contents/{path:.+}")
async def get_file(request):
    repo = repo_of(request, "contents")
    files = repo.commits[request.query["ref"]].files if "ref" in request.query else repo.files
    file = ({".github/ark.yml": repo.config} | files).get(request.match_info["path"])
    if file is None:
        raise refuse(web.HTTPNotFound, "Not Found")
    data = file.encode() if isinstance(file, str) else file
    content = base64.encodebytes(data).decode()
    return web.json_response({"encoding": "base64", "content": content, "size": len(data)})


@routes.get(REPO + "/collaborators/{login}/permission")
async def get_permission(request):
    role = repo_of(request, "metadata").roles.get(request.match_info["login"], "read")
    folded = {"maintain": "write", "triage": "read"}.get(role, role)
    return web.json_response({"permission": folded, "role_name": role})


@routes.get(REPO + "/actions/jobs/{id}/logs")
async def get_job_log(request):
    url = repo_of(request, "actions").job_logs.get(int(request.match_info["id"]))
    raise web.HTTPFound(url) if url else refuse(web.HTTPNotFound, "Not Found")


@routes.get(REPO + r"/actions/runs/{id:\d+}{attempt:(/attempts/\d+)?}/jobs")
async def list_jobs(request):
    run = repo_of(request, "actions").runs.get(int(request.match_info["id"]))
    if run is None:
        raise refuse(web.HTTPNotFound, "Not Found")
    jobs = [{"id": job, "conclusion": conclusion} for job, conclusion in run.items()]
    return paged(request, jobs, lambda page: {"total_count": len(jobs), "jobs": page})


@routes.get(REPO + "/issues")
async def list_issues(request):
    query = request.query
    issues = [
        issue
        for issue in list(repo_of(request).issues.values())
        if query.get("state", "open") in ("all", issue["state"])
        and issue["updated_at"] >= query.get("since", "")
        and query.get("creator") in (None, issue["user"]["login"])
    ]
    if query.get("sort") == "updated":
        issues.sort(key=lambda issue: issue["updated_at"])
    return paged(request, issues if query.get("direction") == "asc" else issues[::-1])


@routes.post(REPO + "/issues")
async def create_issue(request):
    hub, repo, fields = request.app[HUB], repo_of(request), await fields_of(request)
    number = repo.add_issue(fields["title"], fields["body"], author=author(request))
    hub.echo("issues", hub.payload(repo, "opened", number, sender=author(request)))
    return web.json_response(repo.issues[number], status=201)


@routes.get(ISSUE)
async def get_issue(request):
    repo, number = issue_of(request)
    return web.json_response(repo.issues[number])


@routes.patch(ISSUE)
async def edit_issue(request):
    repo, number = issue_of(request)
    repo.update(number, **await fields_of(request))
    return web.json_response(repo.issues[number])


@routes.get(ISSUE + "/events")
async def list_events(request):
    repo, number = issue_of(request)
    return paged(request, repo.events.get(number, []))


@routes.get(ISSUE + "/comments")
async def list_comments(request):
    repo, number = issue_of(request)
    return paged(request, repo.comments[number])


@routes.post(ISSUE + "/comments")
async def create_comment(request):
    hub, (repo, number) = request.app[HUB], issue_of(request)
    comment = repo.add_comment(number, (await fields_of(request))["body"], author=author(request))
    comment["posted_at"] = time.time()
    payload = hub.payload(repo, "created", number, sender=author(request), comment=comment)
    hub.echo("issue_comment", payload)
    return web.json_response(comment, status=201)


@routes.get(REPO + "/issues/comments")
async def list_all_comments(request):
    comments = (one for thread in list(repo_of(request).comments.values()) for one in thread)
    changed = [one for one in comments if one["updated_at"] >= request.query.get("since", "")]
    return paged(request, sorted(changed, key=lambda one: one["id"]))


@routes.get(COMMENT)
async def get_comment(request):
    return web.json_response(comment_of(request)[1])


@routes.patch(COMMENT)
async def edit_comment(request):
    repo, comment = comment_of(request)
    repo.edit_comment(comment["id"], (await fields_of(request))["body"])
    return web.json_response(comment)


@routes.delete(COMMENT)
async def delete_comment(request):
    repo, comment = comment_of(request)
    repo.delete_comment(comment["id"])
    return web.Response(status=204)


@routes.post(COMMENT + "/reactions")
async def react(request):
    repo, comment = comment_of(request)
    content = (await request.json())["content"]
    repo.reactions.setdefault(comment["id"], set()).add(content)
    comment["reactions"][content] = 1
    return web.json_response({"content": content}, status=201)


@routes.post(ISSUE + "/labels")
async def add_labels(request):
    repo, number = issue_of(request)
    names = (await request.json())["labels"]
    if repo.refused_labels.intersection(names):
        raise refuse(web.HTTPUnprocessableEntity, "Validation Failed")
    repo.set_labels(number, repo.labels(number) + names, by=author(request))
    return web.json_response(repo.issues[number]["labels"])


@routes.delete(ISSUE + "/labels/{name}")
async def remove_label(request):
    (repo, number), name = issue_of(request), request.match_info["name"]
    if name not in repo.labels(number):
        raise refuse(web.HTTPNotFound, "Label does not exist")
    kept = [label for label in repo.labels(number) if label != name]
    repo.set_labels(number, kept, by=author(request))
    return web.json_response(repo.issues[number]["labels"])


@routes.post("/graphql")
async def resolutions(request):
    caller(request, "pull_requests")
    asked = await request.json()
    if any(field in asked["query"] for field in request.app[HUB].unknown_graphql_fields):
        problem = {"message": "No such field", "extensions": {"code": "undefinedField"}}
        return web.json_response({"errors": [problem]})
    wanted = set(asked["variables"]["ids"])
    if len(wanted) > request.app[HUB].graphql_times_out_past:
        raise refuse(web.HTTPBadGateway, "Something went wrong while executing your query.")
    nodes = [
        resolution_node(repo, issue["number"])
        for repo in request.app[HUB].repos.values()
        for issue in list(repo.issues.values())
        if issue["node_id"] in wanted
    ]
    problems = []
    for position, node in enumerate(nodes):
        if node["number"] in request.app[HUB].graphql_fails_for:
            node["timelineItems"] = None
            path = ["nodes", position, "timelineItems"]
            problems.append({"type": "RESOURCE_LIMITS_EXCEEDED", "path": path})
    return web.json_response(
        {"data": {"nodes": nodes}} | ({"errors": problems} if problems else {})
    )


def resolution_node(repo, number):
    def reference(target):
        """A number in this repository, or a pair of another repository's name and a number."""
        name, other = target if isinstance(target, tuple) else (repo.full_name, target)
        return target and {"number": other, "merged": True, "repository": {"nameWithOwner": name}}

    return {
        "number": number,
        "duplicateOf": reference(repo.originals.get(number)),
        "closedByPullRequestsReferences": {"nodes": []},
        "timelineItems": {"nodes": [{"closer": reference(repo.closers.get(number))}]},
    }
