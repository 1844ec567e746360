"""An option is declared as `name: Annotated[type, Option(help, ...)] = default`, in a class under `@group`."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import TypeVar, dataclass_transform, get_args

from ..user_objects import UserObject
from .kinds import choices_of

G = TypeVar("G", bound=type)
ONE_TABLE = "compare explain subsample"


@dataclass(eq=False)
class Option:
    help: str  # it names another option in braces, as in {folds}
    placeholder: str = ""  # stands for the flag's value
    commands: str | None = None  # those that take it, if they are not its group's
    _: KW_ONLY
    usually: str = ""  # the default in words, where the value does not say it
    default_in: Mapping[str, object] = field(default_factory=dict)  # by command, where that has its own
    required: bool = False  # by the commands
    flag: str | bool = True  # its name where that is not the keyword's, or False where only Python has it
    key: str = ""  # the protocol's key that does its job, where its group is no table of a protocol
    page: str = ""  # of the manual


@dataclass(frozen=True)
class Declaration:
    name: str
    kind: UserObject  # the annotation
    default: object
    option: Option
    group: type
    commands: tuple[str, ...]
    key: str | None  # with its table, such as "analysis.margin"

    @property
    def flag(self) -> str | None:
        return self.name if self.option.flag is True else self.option.flag or None

    def default_in(self, command: str | None) -> object:
        return self.option.default_in.get(command or "", self.default)

    def default_text(self, command: str | None, value: Callable[[object], str] = json.dumps) -> str:
        """It is empty where the default is to have none."""
        default = self.default_in(command)
        if self.option.usually and default is self.default:
            return self.option.usually
        return value(default) if default else ""

    def meaning(self, value: Callable[[object], str] = json.dumps) -> str:
        choices = ", ".join(map(value, choices_of(self.kind)))
        return self.option.help + (f" One of {choices}." if choices else "")

    def help(
        self, command: str | None, value: Callable[[object], str] = json.dumps, flags: bool = False
    ) -> str:
        default = self.default_text(command, value)
        return spell_names(self.meaning(value) + (f" By default {default}." if default else ""), flags)


DECLARATIONS: list[Declaration] = []


def spell_names(text: str, flags: bool = False) -> str:
    return re.sub(
        r"{(\w+)}", lambda name: f"--{name[1].replace('_', '-')}" if flags else f"`{name[1]}`", text
    )


def declared_in(holder: type, commands: str = "", table: str | None = None) -> list[Declaration]:
    """List the options that stand in the class itself."""
    return [
        Declaration(
            name,
            kind,
            getattr(holder, name, None),
            option,
            holder,
            tuple((commands if option.commands is None else option.commands).split()),
            option.key or (None if table is None else f"{table}.{name}".lstrip(".")),
        )
        for name, kind in holder.__annotations__.items()
        for option in get_args(kind)
        if isinstance(option, Option)
    ]


@dataclass_transform(kw_only_default=True)
def group(commands: str = "", table: str | None = None) -> Callable[[G], G]:
    """Declare a class's options for these commands.

    With a `table` they are also keys, of the model in `protocol` that inherits the class. It is "" for those that
    a remedy names bare: a file's keys, and those at the top of a protocol.
    """

    def declare(holder: G) -> G:
        DECLARATIONS.extend(declared_in(holder, commands, table))
        return holder

    return declare


def options_of(command: str) -> dict[str, Declaration]:
    return {one.name: one for one in DECLARATIONS if command in one.commands}
