"""The behaviours, put together."""

from bot.handlers import (
    citations,
    commands,
    config_notices,
    digests,
    history,
    installations,
    issues,
    posting,
)
from bot.handlers.routing import Router

# None of these needs the App's key.
IN_A_REPOSITORY = Router(
    issues.router,
    commands.router,
    posting.router,
    digests.router,
    history.router,
    citations.router,
    config_notices.router,
)
WEBHOOKS = Router(IN_A_REPOSITORY, installations.router)
