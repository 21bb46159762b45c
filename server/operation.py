"""Turns a typed function into an API route: one declaration both serves it and describes it in the spec.

    @routes.post("/search")
    @routes.operation(Access.SEARCH, queued=True)
    def search(options: SearchOptions, body: Recording | Tune) -> SearchResult: ...

`options` is the query string, `body` is whichever model fits the request's media type, and the result is a dataclass,
the same that the command line prints. APIFlask's own `input` and `output` take one body a route, and no dataclasses.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import is_dataclass
from functools import wraps
from typing import Any, get_args, get_type_hints

from apiflask import APIBlueprint
from flask import Response
from pydantic_core import to_json

from humdex.server import spec
from humdex.server.access import admit
from humdex.server.inputs import Bodies, read_body
from humdex.server.monitor import record_stages
from humdex.server.service import service
from humdex.server.settings import Settings
from humdex.server.tokens import Access

View = Callable[..., Any]


class Routes(APIBlueprint):
    def __init__(self, name: str, url_prefix: str = "/api/v1") -> None:
        super().__init__(name, __name__, url_prefix=url_prefix)

    def operation(
        self,
        access: Access | Callable[[Settings], Access],
        *,
        queued: bool = False,
        status: int = 200,
        media: Sequence[str] = (),
        errors: Sequence[str] = (),
    ) -> Callable[[View], View]:
        """Heavy work is `queued`. A view may return a `Response` of one of the `media` types.

        `errors` names the codes that it raises besides those of access, of its inputs and of unusable music. Where
        `access` depends on the settings, the spec gives it for the default ones.
        """
        needed = access if callable(access) else lambda _: access
        usual = needed(Settings())

        def decorate(view: View) -> View:
            hints = get_type_hints(view)
            options, body = hints.get("options"), hints.get("body")
            bodies: Bodies = {model.media_type: model for model in get_args(body) or [body] if model}

            def answer(arguments: dict[str, Any]) -> Response:
                if options:
                    arguments["options"] = options.read()
                if bodies:
                    arguments["body"] = read_body(bodies)
                return _reply(view(**arguments), status)

            @wraps(view)
            def route(**arguments: Any) -> Response:
                admit(needed(service().settings))
                return in_turn(lambda: answer(arguments)) if queued else answer(arguments)

            result: Any = hints["return"] if is_dataclass(hints["return"]) else None
            codes = [*errors, "busy"] if queued else errors
            responses: Any = {status: spec.success(result, media), **spec.failures(usual, options, bodies, codes)}
            return self.doc(
                operation_id=view.__name__,
                responses=responses,
                extensions=spec.request(usual, options, bodies),
            )(route)

        return decorate


def _reply(result: Any, status: int) -> Response:
    if isinstance(result, Response):
        return result
    return Response(b"" if result is None else to_json(result), status, mimetype="application/json")


def in_turn[Answer](answer: Callable[[], Answer]) -> Answer:
    # The body is parsed in the turn too: requests that wait, or are refused, cost no second copy of it.
    arrived_s = time.perf_counter()

    def take_turn() -> Answer:
        record_stages({"queue": (time.perf_counter() - arrived_s) * 1000})
        return answer()

    return service().queue.run(take_turn)
