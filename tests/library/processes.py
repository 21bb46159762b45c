"""Processes to kill. They are forked from one that has loaded everything, so that a hundred cost little."""

import multiprocessing
import os
import re
import sys
import time
from contextlib import contextmanager

import requests

from humdex.cli.main import main
from humdex.core.errors import HumdexError
from humdex.indexer.analysis import analyse

TOKEN = "a-token-for-these-tests"
PATIENCE_S = 120

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["tests.library.preload"])


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def analyse_here(jobs, timeout_s):
    outcomes = []
    for job in jobs:
        try:
            outcomes.append(analyse(*job))
        except HumdexError as error:
            outcomes.append(error)
    return outcomes


class Child:
    def __init__(self, function, *arguments):
        """Calls the function with a pipe to this process, then the arguments."""
        self.pipe, theirs = _context.Pipe()
        self._process = _context.Process(target=function, args=(theirs, *arguments))
        self._process.start()
        theirs.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self._process.join()
        self.pipe.close()

    def receive(self):
        assert self.pipe.poll(PATIENCE_S)
        return self.pipe.recv()

    def kill(self):
        self._process.kill()


class Server:
    def __init__(self, child):
        self.kill = child.kill
        self._url = re.search(r"http://[\d.:]+", child.receive())[0]
        self._session = requests.Session()
        self._session.trust_env = False
        self._session.headers["Authorization"] = f"Bearer {TOKEN}"

    def call(self, method, route, **options):
        return self._session.request(method, f"{self._url}/api/v1/{route}", timeout=PATIENCE_S, **options)

    def add(self, song_id, data):
        return self.call("POST", "songs", files={"file": (f"{song_id}.mid", data)}, data={"id": song_id})

    def state(self, job):
        return self.call("GET", f"jobs/{job['id']}").json()["state"]

    def search(self, melody):
        return self.call("POST", "search", json={"notes": [vars(note) for note in melody.notes()]})

    def found_ids(self, melody):
        reply = self.search(melody)
        assert reply.status_code == 200, reply.text
        return [result["id"] for result in reply.json()["results"]]


@contextmanager
def serving(place):
    with Child(_serve, place) as child:
        yield Server(child)


def _serve(pipe, place):
    os.environ["HUMDEX_TOKEN"] = TOKEN

    class Output:
        def write(self, text):
            if text + "":  # click first tries bytes, which must be refused
                pipe.send(text)

        def flush(self):
            pass

    sys.stdout = Output()
    main(["serve", "--port", "0", *place])
