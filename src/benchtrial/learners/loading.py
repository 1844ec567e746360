"""A pickled model is opened here."""

from pathlib import Path

from ..errors import BenchtrialError
from ..user_objects import UserObject


def load_pickle(path: Path, trusted: bool) -> UserObject:
    from .release_2_pickles import ModelUnpickler

    if trusted is not True:
        raise BenchtrialError(
            f"{path} was not opened, because a pickle can run any code that its author put in it. If you made "
            "it, or trust whoever did, pass trusted=True."
        )
    try:
        with path.open("rb") as file:
            model = ModelUnpickler(path, file).load()
    except BenchtrialError:
        raise
    except Exception as error:  # a pickle can fail in any way
        raise BenchtrialError(
            f"{path} cannot be read as a pickled model ({type(error).__name__}: {error}). It must be whole and "
            "uncompressed, and the libraries of its learner must be installed."
        ) from error
    if not hasattr(model, "predict"):
        raise BenchtrialError(f"{path} holds a {type(model).__name__}, and not a model.")
    return model
