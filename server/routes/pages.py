"""The pages. They hold nothing of the catalog, so anyone may load them."""

import mimetypes
from typing import Any

from flask import Blueprint, Response, current_app, render_template

routes = Blueprint("pages", __name__)

mimetypes.add_type("text/javascript", ".js")  # Windows's registry may say otherwise, and modules then do not load


@routes.get("/")
def index() -> Response:
    return current_app.send_static_file("index.html")


@routes.get("/embed")
def embed() -> Response:
    return current_app.send_static_file("embed.html")


@routes.get("/docs")
def docs() -> str:
    document: Any = current_app.view_functions["openapi.spec"]()  # `app.spec` is never cached
    return render_template("docs.html", spec=current_app.make_response(document).json)
