from contextlib import closing

import pytest

from bot.github.app import App
from bot.github.connection import Connection
from bot.github.repository import Repository


@pytest.fixture
def repo(github):
    repo = github.add_repository()
    repo.add_issue("Title")
    return repo


@pytest.fixture
def client(github, repo):
    with closing(Connection(github.url)) as connection:
        app = App(connection, github.app_id, github.private_key)
        yield Repository(app.installation(1), repo.full_name)
