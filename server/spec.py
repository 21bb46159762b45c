"""The parts of the OpenAPI document that come from a route's types."""

from collections.abc import Sequence
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from apiflask import APIFlask
from pydantic import TypeAdapter

from humdex.server.errors import STATUS_OF, UNUSABLE, Failure
from humdex.server.inputs import Bodies, Options
from humdex.server.tokens import Access

Schema = dict[str, Any]

DESCRIPTION = (
    "Hum a tune, and find the song in this catalog. Pitch is a MIDI number (69 is 440 Hz) and time is in seconds. "
    "Send a token as `Authorization: Bearer TOKEN`. Every error is `{error: {code, message}}`, and its code is stable."
)
ANY_ROUTE_ERRORS = ("origin_refused", "host_refused", "rate_limited", "database_unavailable")
RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}


def install(app: APIFlask) -> None:
    app.version = version("humdex")
    app.description = DESCRIPTION
    app.openapi_version = "3.1.0"
    app.security_schemes = {"token": {"type": "http", "scheme": "bearer"}}
    app.servers = [{"url": app.extensions["humdex"].settings.path_prefix or "/"}]
    app.config["AUTO_404_RESPONSE"] = False
    app.spec_processor(_gather_definitions)


def request(access: Access, options: type[Options] | None, bodies: Bodies) -> Schema:
    # Whether visitors may call is the owner's choice, save that they never write.
    token: Schema = {"token": []}
    operation: Schema = {"x-access": access.word, "security": [token] if access == Access.WRITE else [{}, token]}
    if options:
        schema = _schema(options)
        operation["parameters"] = [
            {"name": name, "in": "query", "required": name in schema.get("required", ()), "schema": field}
            for name, field in schema["properties"].items()
        ]
    if bodies:
        content = {media_type: {"schema": _schema(model)} for media_type, model in bodies.items()}
        operation["requestBody"] = {"required": True, "content": content}
    return operation


def success(result: type | None, media: Sequence[str]) -> Schema:
    content = {"application/json": {"schema": _schema(result)}} if result else {}
    return {"description": "Done.", "content": content | {media_type: {} for media_type in media}}


def failures(access: Access, options: type[Options] | None, bodies: Bodies, errors: Sequence[str]) -> dict[int, Schema]:
    codes = [*ANY_ROUTE_ERRORS, *errors]
    codes += ["unauthorized"] * (access > Access.NONE) + ["forbidden", "disk_full"] * (access == Access.WRITE)
    codes += ["invalid"] * bool(options or bodies) + ["too_large", "unsupported_media_type"] * bool(bodies)
    described = {UNUSABLE: "The content cannot be used; the code names the cause."} if bodies else {}
    for status in {STATUS_OF[code] for code in codes}:
        described[status] = f"{HTTPStatus(status).phrase}: {', '.join(c for c in codes if STATUS_OF[c] == status)}."
    return {
        status: {
            "description": described[status],
            "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Failure"}}},
            **({"headers": RETRY_AFTER} if status in (429, 503) else {}),
        }
        for status in sorted(described)
    }


def _schema(kind: type) -> Schema:
    return TypeAdapter(kind).json_schema(ref_template="#/components/schemas/{model}")


def _gather_definitions(document: Any) -> Any:
    """Move each body's schema, and those that pydantic nests in it, to the document's components."""
    definitions = document["components"].setdefault("schemas", {})

    def define(schema: Schema) -> Schema:
        own = {key: value for key, value in schema.items() if key != "$defs"}
        for name, definition in (*schema.get("$defs", {}).items(), (schema["title"], own)):
            if definitions.setdefault(name, definition) != definition:
                raise TypeError(f"Two types of the API are both named {name}.")
        return {"$ref": f"#/components/schemas/{schema['title']}"}

    define(_schema(Failure))
    for path in document["paths"].values():
        for operation in path.values():
            for message in (operation.get("requestBody", {}), *operation["responses"].values()):
                for body in message.get("content", {}).values():
                    if "title" in body.get("schema", ()):
                        body["schema"] = define(body["schema"])
    return document
