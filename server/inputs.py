"""Reading a request's query string and body into pydantic models."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from typing import Annotated, Any, ClassVar, get_origin

from flask import Request, request
from pydantic import BaseModel, ConfigDict, PlainValidator, ValidationError, WithJsonSchema
from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import RequestEntityTooLarge

from humdex.core.errors import HumdexError
from humdex.server.service import service


class InMemoryRequest(Request):
    """Werkzeug would spool a file of over 500 kB to disk, and hums are not to be kept."""

    def _get_file_stream(self, *args: Any, **kwargs: Any) -> BytesIO:
        return BytesIO()


class Options(BaseModel):
    """A query string. A list field takes a repeated parameter."""

    @classmethod
    def read(cls) -> Options:
        lists = (name for name, field in cls.model_fields.items() if get_origin(field.annotation) is list)
        with _explained():
            return cls.model_validate(request.args.to_dict() | {name: request.args.getlist(name) for name in lists})


class Json(BaseModel):
    """A JSON body, or a part of one. The parser refuses nesting past 200 levels."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False)
    media_type: ClassVar[str] = "application/json"

    @classmethod
    def read(cls) -> Json:
        with _at_most(service().settings.json_bytes, "JSON"), _explained():
            return cls.model_validate_json(request.get_data())


class Form(BaseModel):
    """A multipart body. A text field left blank counts as absent."""

    media_type: ClassVar[str] = "multipart/form-data"

    @classmethod
    def read(cls) -> Form:
        with _at_most(service().settings.upload_bytes, "An upload"), _explained():
            typed = {name: text for name, text in request.form.items() if text}
            return cls.model_validate(typed | request.files.to_dict())


def _sent_as_file(value: object) -> FileStorage:
    if not isinstance(value, FileStorage):
        raise ValueError("send the file itself, with a file name (in curl, put @ before its path)")
    return value


File = Annotated[FileStorage, PlainValidator(_sent_as_file), WithJsonSchema({"type": "string", "format": "binary"})]
Bodies = Mapping[str, type[Json] | type[Form]]  # by media type


class Recording(Form):
    """A sound file, in any common format."""

    audio: File


def read_body(models: Bodies) -> Json | Form:
    if request.mimetype not in models:
        raise HumdexError("unsupported_media_type", f"Send a body whose Content-Type is {' or '.join(models)}.")
    return models[request.mimetype].read()


@contextmanager
def _at_most(limit_bytes: int, what: str) -> Iterator[None]:
    if (request.content_length or 0) > limit_bytes:
        raise HumdexError("too_large", f"{what} may take at most {limit_bytes:,} bytes.")
    request.max_content_length = limit_bytes
    try:
        yield
    except RequestEntityTooLarge as error:
        limits = f"{request.max_form_parts:,} fields, and {request.max_form_memory_size:,} bytes in one of text"
        raise HumdexError("too_large", f"A form may have at most {limits}.") from error


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        place = ".".join(map(str, first["loc"])) or "body"
        raise HumdexError("invalid", f"{place}: {first['msg'].removeprefix('Value error, ')}") from error
