"""Clear a worker between two studies, so that the second gets what a new process would give it."""

import importlib
import os
import sys
from pkgutil import resolve_name

from ..learners.identity.importing import forget, is_users_folder, is_users_own

# Each library file that it has imported, as it was after the study that did so.
_loaded: dict[str, tuple[int, int] | None] = {}


def load(names: tuple[str, ...]) -> None:
    """Import each module, or call each module:function."""
    for name in names:
        found = resolve_name(name)
        if ":" in name:
            found()


def forget_study() -> bool:
    """Say whether this process can serve another. The user's own modules are imported anew, edits and all."""
    files = {
        name: file
        for name, module in list(sys.modules.items())
        if isinstance(file := getattr(module, "__file__", None), str) and name != "__main__"
    }
    own = [
        name
        for name, file in files.items()
        if file not in _loaded and "site-packages" not in file and is_users_own(sys.modules[name])
    ]
    packages = {name.partition(".")[0] for name in own}
    folders = [
        name for name, module in list(sys.modules.items()) if name not in files and is_users_folder(module)
    ]
    forget(own + folders)
    for name in own:
        del files[name]
    _loaded.update({file: _stamp(file) for file in files.values() if file not in _loaded})
    # Compiled code cannot be imported twice.
    return not any(name.partition(".")[0] in packages for name in files)


def follow(folder: str, path: list[str], environment: dict[str, str]) -> bool:
    """Take on the coordinator's surroundings, and say whether the libraries on disk are still those in memory."""
    os.chdir(folder)
    sys.path[:] = path
    os.environ.clear()
    os.environ.update(environment)
    importlib.invalidate_caches()
    return all(_stamp(file) == stamp for file, stamp in _loaded.items())


def _stamp(file: str) -> tuple[int, int] | None:
    try:
        found = os.stat(file)
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size
