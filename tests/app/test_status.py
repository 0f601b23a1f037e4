import httpx

from tests.app.reports import STALE_LOCK
from tests.ark_process import eventually


def test_the_page_names_the_next_step_and_nothing_private(github, new_ark):
    ark = new_ark(app_check=0.2, first_retry=0.0001).start()

    def shows(words, status=200):
        page = eventually(lambda: words in (got := httpx.get(ark.url)).text and got, every=0.1)
        assert page.status_code == httpx.get(f"{ark.url}/readyz").status_code == status
        assert not any(word in page.text for word in ("acme", github.slug, str(ark.folder)))

    shows("Install the App")
    repo = github.add_repository()
    github.installation_event("created")
    shows("/ark diagnose")

    github.faults.fail("GET", "/issues/1", status=422, times=float("inf"))
    github.open_issue(repo, *STALE_LOCK)
    shows("ark jobs")

    github.faults.fail("GET", "/app", status=401, times=float("inf"))
    shows("GitHub refuses", 503)
    github.faults.clear()
    github.faults.fail("GET", "/app", status=503, times=float("inf"))
    shows("GitHub refuses", 503)  # an outage is no news about the key
    github.faults.clear()
    shows("ARK is working")
