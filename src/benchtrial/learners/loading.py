"""A saved model is opened here."""

from os import PathLike
from pathlib import Path

from ..errors import BenchtrialError
from ..user_objects import UserObject


def load_model(path: str | PathLike[str], *, trusted: bool = False) -> UserObject:
    """Opens a pickle of what `fit` returned, or of one of benchtrial's estimators.

    It also opens one that release 2 pickled, if the learner is built in.

    Args:
        path: The file, as `pickle.dump` wrote it, or `joblib.dump` without compression.
        trusted: Opening a pickle runs any code that its author put in it, so it is refused without this.

    Example:
        >>> import pathlib, pickle, tempfile
        >>> model = benchtrial.fit("examples/heart/cleveland.csv", "disease")
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "model.pickle")
        ...     _ = path.write_bytes(pickle.dumps(model))
        ...     print(benchtrial.load_model(path, trusted=True).classes_)
        ['no' 'yes']
    """
    from .release_2_pickles import ModelUnpickler

    path = Path(path).expanduser()
    if not path.is_file():
        raise BenchtrialError(f"There is no file {path}.")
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
