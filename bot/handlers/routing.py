"""How a behaviour declares the webhook events and the kinds of job that it takes.

An event's handler only names a job: it runs inside the request, and keeps none of the text.
A job's handler does the work, and asks for the services that it needs by its parameters' types.
"""

from collections.abc import Callable, Mapping
from functools import partial
from inspect import signature
from typing import Any, TypeVar, get_type_hints

from bot.config.timing import Timing
from bot.github.events import Event, RepositoryEvent
from bot.jobs import kinds
from bot.store.jobs import Job

EventHandler = TypeVar("EventHandler", bound=Callable[[Any, Timing], Job | None])
JobHandler = TypeVar("JobHandler", bound=Callable[..., None])


class Router:
    def __init__(self, *parts: "Router") -> None:
        self._events: list[tuple[str, tuple[str, ...], type[Event], Callable[..., Job | None]]] = [
            route for part in parts for route in part._events
        ]
        self._jobs: dict[str, Callable[..., None]] = {
            kind: handler for part in parts for kind, handler in part._jobs.items()
        }

    def event(self, name: str, *actions: str) -> Callable[[EventHandler], EventHandler]:
        """The payload is read as the type of the handler's parameter `event`."""

        def register(handler: EventHandler) -> EventHandler:
            self._events.append((name, actions, get_type_hints(handler)["event"], handler))
            return handler

        return register

    def job(self, kind: str) -> Callable[[JobHandler], JobHandler]:
        def register(handler: JobHandler) -> JobHandler:
            self._jobs[kind] = handler
            return handler

        return register

    @property
    def event_names(self) -> set[str]:
        return {name for name, *_ in self._events}

    def takes(self, event: str, action: object) -> bool:
        return any(event == name and action in actions for name, actions, *_ in self._events)

    def job_for(self, event: str, payload: object, timing: Timing) -> Job | None:
        """None for an event of no use to ARK. A malformed one raises pydantic's ValidationError."""
        # Without an installation it comes from a plain webhook, and there is nobody to act as.
        if not isinstance(payload, dict) or not payload.get("installation"):
            return None
        jobs = [
            handler(model.model_validate(payload), timing)
            for name, actions, model, handler in self._events
            if event == name and payload.get("action") in actions
        ]
        return next(filter(None, jobs), kinds.nothing()) if jobs else None

    def job_handlers(
        self, given: Mapping[type, object], variants: Mapping[type, type] | None = None
    ) -> dict[str, Callable[[Job], None]]:
        """By kind of job. A service that is not given is built once, as its variant if any."""
        services = dict(given)

        def needs(function: Callable[..., object]) -> dict[str, object]:
            parameters = signature(function, eval_str=True).parameters.values()
            required = (one for one in parameters if one.default is one.empty)
            return {
                one.name: service(one.annotation) for one in required if one.annotation is not Job
            }

        def service(kind: Any) -> object:
            if kind not in services:
                variant = (variants or {}).get(kind, kind)
                services[kind] = variant(**needs(variant))
            return services[kind]

        return {kind: partial(handler, **needs(handler)) for kind, handler in self._jobs.items()}


def place_of(event: RepositoryEvent) -> kinds.Place:
    return kinds.Place(event.installation_id, event.repository.id, event.repository.full_name)
