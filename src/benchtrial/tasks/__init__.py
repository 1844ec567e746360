"""What is predicted. A new task is one file, and one entry in TASKS."""

from .classes import ManyClasses, TwoClasses, classes_task
from .prediction import Output, Prediction
from .quantity import Quantity
from .survival import Survival
from .task import Family, Task

__all__ = [
    "TASKS",
    "Family",
    "Output",
    "Prediction",
    "Quantity",
    "Survival",
    "Task",
    "TwoClasses",
    "classes_task",
    "task_of",
]

TASKS: dict[str, type[Task]] = {task.name: task for task in (TwoClasses, ManyClasses, Quantity, Survival)}


def task_of(family: Family) -> type[Task]:
    """Picks any task of the family. All of them read a target alike, and have the same outputs."""
    return next(task for task in TASKS.values() if task.family == family)
