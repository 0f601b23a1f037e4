"""One issue tells maintainers what is wrong with `.github/ark.yml`, and closes once it is right."""

from contextlib import suppress

from bot.github import errors, markers
from bot.handlers.posting import Poster, same_text
from bot.handlers.visits import Visits
from bot.store.jobs import Job
from bot.store.repositories import RepositoryStore
from templates.replies import render_config_problems


class ConfigNotices:
    def __init__(self, repositories: RepositoryStore, visits: Visits, poster: Poster) -> None:
        self._repositories = repositories
        self._visits = visits
        self._poster = poster

    def on_change(self, job: Job) -> None:
        visit = self._visits.to_repository(job)
        known = self._repositories.get(visit.id)
        problems = [(line, text) for line, text in (known and known.config_problems) or ()]
        with suppress(errors.Gone):  # the repository has its issues switched off
            notice = self._poster.find_issue(visit, markers.CONFIG)
            if not problems:
                if notice and notice.state == "open":
                    visit.github.edit_issue(notice.number, state="closed")
                return
            title, body = render_config_problems(visit.language, problems)
            if notice is None:
                self._poster.open_issue(visit, markers.CONFIG, title, body)
                return
            text = markers.marked(markers.CONFIG, body)
            if notice.state == "closed" or not same_text(notice.body, text):
                visit.github.edit_issue(notice.number, body=text, state="open")
