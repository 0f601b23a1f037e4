"""One issue tells maintainers what is wrong with `.github/ark.yml`, and closes once it is right."""

from contextlib import suppress

from bot.github import errors, markers
from bot.handlers.configuration import faulty_file, is_cautious
from bot.handlers.posting import Poster, same_text
from bot.handlers.repositories import Repositories
from bot.handlers.routing import Router
from bot.store.jobs import Job
from bot.store.store import Store
from templates.replies import render_config_mended, render_config_problems

router = Router()


@router.job("config-notice")
def update_notice(job: Job, store: Store, repositories: Repositories, poster: Poster) -> None:
    repository = repositories.of(job)
    known = store.repositories.get(repository.id)
    problems = (known and known.config_problems) or []
    note = markers.Note(repository.id)
    with suppress(errors.Gone):  # the repository has its issues switched off
        notice = poster.find_issue(repository, markers.CONFIG)
        if not (known and problems):
            # So that a closed notice which still lists the problems is one that a person closed.
            text = markers.marked(markers.CONFIG, render_config_mended(repository.language), note)
            if notice and not same_text(notice.body, text):
                repository.github.edit_issue(notice.number, body=text, state="closed")
            return
        title, body = render_config_problems(
            repository.language,
            [(line, text) for line, text, *_ in problems],
            path=faulty_file(known),
            cautious=is_cautious(known),
        )
        if notice is None:
            poster.open_issue(repository, markers.CONFIG, title, body)
            return
        text = markers.marked(markers.CONFIG, body, note)
        if not same_text(notice.body, text):
            repository.github.edit_issue(notice.number, body=text, state="open")
