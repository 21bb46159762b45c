"""A recording to its genre, instrument and emotion."""

from typing import Literal

from pydantic import Field

from humdex.core.tagging.classify import MODELS, classify
from humdex.core.tagging.tags import Labels
from humdex.server.inputs import Options, Recording
from humdex.server.operation import Routes
from humdex.server.routes.transcribe import MAX_TRANSCRIBE_S
from humdex.server.tokens import Access

routes = Routes("classify")


class ClassifyOptions(Options):
    model: Literal[MODELS] = Field("auto", description="dbn is the deep belief network.")  # type: ignore[valid-type]


@routes.post("/classify")
@routes.operation(Access.READ, queued=True)
def classify_recording(options: ClassifyOptions, body: Recording) -> Labels:
    """Name a recording's genre, instrument and emotion.

    Takes up to 10 minutes. Silence gives empty lists, and a score only an emotion. Nothing that is sent is kept.
    """
    return classify(body.audio.read(), options.model, MAX_TRANSCRIBE_S)
