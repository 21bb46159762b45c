"""A reader that some files hang or crash. Workers import it, so it is a module of its own."""

import ctypes
import os
import signal

from humdex.indexer.analysis import analyse


def analyse_or_not(data, name):
    if name.startswith("hang"):
        ctypes.PyDLL(None).sleep(3600)  # holds the GIL, as a stuck extension would
    if name.startswith("crash"):
        os.kill(os.getpid(), signal.SIGKILL)
    if name.startswith("raise"):
        raise ZeroDivisionError("by surprise")
    os.write(1, b"libraries print things\n")
    return analyse(data, name)
