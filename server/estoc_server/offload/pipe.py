"""What goes between a server and its side processes: pickles, each after its length."""

import pickle
from struct import Struct

LENGTH = Struct("!I")


class Failure(Exception):
    """A bug in a job. Its text is the traceback."""


def packed(value: object) -> bytes:
    data = pickle.dumps(value)
    return LENGTH.pack(len(data)) + data
