import pytest

from bot.handlers.configuration import stored_config
from bot.store.store import Store

PROBLEMS = [[1, "mode: that is no mode"]]


@pytest.mark.parametrize(
    ("config", "problems", "volunteers"),
    [
        (None, PROBLEMS, False),
        ({}, PROBLEMS, False),  # the defaults, which stood in for a broken file
        ({"mode": "comment"}, PROBLEMS, True),
        ({}, None, True),
    ],
)
def test_only_a_good_file_is_fallen_back_on(database, config, problems, volunteers):
    repositories = Store(database).repositories
    repositories.remember(1, "acme/gateway", 1)
    repositories.update(1, config=config, config_problems=problems)
    held = stored_config(repositories.get(1))
    assert {held.acts_unasked, held.reviewer, held.digest.enabled} == {volunteers}
