"""The routes for a repository's commits, releases and code search."""

import re

from aiohttp import web

from tests.fake_github.api import HUB, REPO, bearer, paged, refuse, repo_of, routes


@routes.get(REPO + "/commits")
async def list_commits(request):
    repo, query = repo_of(request, "contents"), request.query
    if not repo.commits:
        raise refuse(web.HTTPConflict, "Git Repository is empty.")
    history = repo.history(query.get("sha"))
    until = query.get("until", "9999")
    return paged(request, [{"sha": sha} for sha in history if repo.commits[sha].at <= until])


@routes.get(REPO + "/git/trees/{sha}")
async def get_tree(request):
    repo = repo_of(request, "contents")
    tree = [
        {"path": path, "type": "blob"} for path in repo.commits[request.match_info["sha"]].files
    ]
    return web.json_response({"tree": tree, "truncated": repo.tree_is_huge})


@routes.get(REPO + "/compare/{base:.+}...{head}")
async def compare(request):
    repo, refs = repo_of(request, "contents"), request.match_info
    base, head = repo.history(refs["base"]), repo.history(refs["head"])
    status = "behind" if head[0] in base else "ahead" if base[0] in head else "diverged"
    return web.json_response({"status": "identical" if base == head else status})


@routes.get(REPO + "/releases")
async def list_releases(request):
    return paged(request, list(repo_of(request, "contents").releases.values())[::-1])


@routes.get(REPO + r"/pulls/{number:\d+}")
async def get_pull(request):
    repo, number = repo_of(request, "pull_requests"), int(request.match_info["number"])
    if not (link := repo.issues.get(number, {}).get("pull_request")):
        raise refuse(web.HTTPNotFound, "Not Found")
    return web.json_response(link | {"merge_commit_sha": repo.merges.get(number)})


@routes.get("/search/code")
async def search_code(request):
    if not bearer(request):
        raise refuse(web.HTTPUnauthorized, "Requires authentication")
    words, name = re.fullmatch(r'"([^"]+)" repo:(\S+)', request.query["q"]).groups()
    items = [
        {"path": path}
        for path, text in request.app[HUB].named(name).files.items()
        if words in re.sub(r"\W+", " ", text.lower())
    ]
    found = {"total_count": len(items), "incomplete_results": False}
    return paged(request, items, lambda page: found | {"items": page})
