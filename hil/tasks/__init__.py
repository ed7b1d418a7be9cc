"""The command line. Each module here adds its tasks, and imports the rest only when one runs."""

import importlib
import pkgutil
from pathlib import Path

from invoke.collection import Collection
from invoke.tasks import Task

from hil.garbage import collect_less_often
from hil.project_folder import project_above
from hil.tasks._program import Motehil


def _all_tasks() -> Collection:
    tasks = Collection()
    for module in pkgutil.iter_modules(__path__):
        for member in vars(importlib.import_module(f"{__name__}.{module.name}")).values():
            if isinstance(member, Task):
                tasks.add_task(member)
    return tasks


namespace = _all_tasks()


def main(binary: str = "motehil", project: Path | None = None) -> None:
    collect_less_often()
    Motehil(namespace, binary, project or project_above(Path.cwd()) or Path.cwd()).run()
