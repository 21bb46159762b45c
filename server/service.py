"""What all the requests of one app share."""

from flask import current_app

from humdex.indexer.library import Library
from humdex.server.limits import RateLimiter, WorkQueue
from humdex.server.monitor import Monitor
from humdex.server.settings import AWAITED_RECORDINGS, Settings
from humdex.server.tokens import Tokens


class Service:
    def __init__(self, library: Library, settings: Settings, sample_hum: bytes | None) -> None:
        self.library = library
        self.settings = settings
        self.sample_hum = sample_hum
        self.tokens = Tokens.of(settings, library.folder)
        self.rates = RateLimiter()
        self.queue = WorkQueue(settings.search_threads, settings.queue_length)
        self.awaited = WorkQueue(AWAITED_RECORDINGS, 0)
        self.monitor = Monitor(songs=lambda: len(library), in_flight=lambda: self.queue.in_flight)


def service() -> Service:
    return current_app.extensions["humdex"]
