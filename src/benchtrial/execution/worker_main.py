"""A worker process imports what it is asked for and no more, since some workers only draw."""

import gc
import os
import pickle
import warnings
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection

IDLE_SECONDS = 900


@dataclass(frozen=True)
class SideCall:
    """It asks for a call that is no job."""

    call: bytes  # a function and its arguments, pickled
    ends_study: bool = False

    def value(self) -> object:
        """It is None if the call fails, since the coordinator can do without its value."""
        with suppress(Exception):
            function, arguments = pickle.loads(self.call)
            return function(*arguments)
        return None


def serve(connection: Connection) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # standard output is for results alone
    warnings.simplefilter("ignore")
    gc.set_threshold(50_000)  # imports make many objects, and no garbage
    fitter = None
    try:
        # Between studies a worker waits only so long, since it holds memory, perhaps a GPU's.
        while connection.poll(None if fitter else IDLE_SECONDS):
            if isinstance(request := connection.recv(), SideCall):
                fitter = None if request.ends_study else fitter
                connection.send(request.value())
                continue
            from .fitter import Fitter

            fitter = fitter or Fitter(connection)
            fitter.answer(*request)
    except (EOFError, ConnectionError):
        return
