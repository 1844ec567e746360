"""A saved model is opened here."""

from os import PathLike
from pathlib import Path

from ..errors import BenchtrialError
from ..learners.loading import load_pickle
from ..learners.model_file.text import is_pickle, read_model_file
from ..user_objects import UserObject
from .fitted_model import FittedModel


def load_model(path: str | PathLike[str], *, trusted: bool = False) -> UserObject:
    """Opens a model file, which can run no code, and returns a `FittedModel`.

    With `trusted` it also opens a pickle of what `fit` returned, or of one of benchtrial's estimators; and one that
    release 2 pickled, if the learner is built in.

    Args:
        path: A model file; or a pickle, as `pickle.dump` wrote it, or `joblib.dump` without compression.
        trusted: Opening a pickle runs any code that its author put in it, so it is refused without this.

    Example:
        >>> import pathlib, tempfile
        >>> model = benchtrial.fit("examples/heart/cleveland.csv", "disease")
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "model.json")
        ...     model.save(path)
        ...     print(benchtrial.load_model(path).classes_)
        ['no' 'yes']
    """
    path = Path(path).expanduser()
    if not path.is_file():
        raise BenchtrialError(f"There is no file {path}.")
    with path.open("rb") as file:
        starts_as_json = b"{" in file.read(8)
    if is_pickle(path) or (trusted and not starts_as_json):
        return load_pickle(path, trusted)
    return FittedModel._of_file(read_model_file(path))
