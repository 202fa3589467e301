"""Holds the package to public_api.txt. A line there may gain an argument or a column; none may go.

`python -m tests.test_public_api` prints the surface as it is now.
"""

import dataclasses
import inspect
from pathlib import Path

import pandas as pd

import ds_widget as dsw
from ds_widget import demo
from ds_widget._cli.arguments import build_parser
from ds_widget.compat import crowdkit

TABLES = "consensus workers gold agreement annotations worker_history events suggest compare_models"


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def members(name, cls):
    """Yield the public members that we define, and none of a library's base class."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("ds_widget")]
    fields = [f.name for f in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    for member in sorted({*fields, *(member for base in ours for member in vars(base))}):
        value = getattr(cls, member, None)
        if not member.startswith("_"):
            yield f"{name}.{member}{signature(value) if inspect.isroutine(value) else ''}"


def names():
    for module in (dsw, crowdkit, dsw.datasets, demo):
        for short in module.__all__:
            name, value = f"{module.__name__}.{short}", getattr(module, short)
            if not callable(value) or (inspect.isclass(value) and issubclass(value, Exception)):
                yield name
                continue
            yield name + signature(value)
            if inspect.isclass(value):
                yield from members(name, value)


def results():
    project = dsw.Project.in_memory(items=["one", "two"], classes=["x", "y"])
    answers = pd.DataFrame({"item_id": 0, "worker": ["a", "b"], "label": "x"})
    returned = {
        "live": project.live,
        "record_many()": project.record_many(answers),
        "label_with()": project.label_with(lambda text: "x", worker="c"),
        "prompt()": project.prompt(),
        "import_annotations()": project.import_annotations(answers),
    }
    for name, value in returned.items():
        yield from members(f"project.{name}", type(value))
    project.learn_from_content()
    for name in [*TABLES.split(), "predictions", "likely_mistakes", "prompt_history"]:
        table = getattr(project, name)()
        yield f"project.{name}()[{table.index.name or ''}]: {', '.join(table.columns)}"
    yield f"project.progress(): {', '.join(project.progress().index)}"
    for name in ("annotate", "browse", "dashboard", "review"):
        widget = getattr(project, name)()
        yield from members(f"project.{name}()", type(widget))
        yield from (f"project.{name}().panels[{key!r}]" for key in getattr(widget, "panels", ()))
        widget.close()
    replay = dsw.replay(project.annotations().assign(label=lambda t: [*"xyxy"][: len(t)]))
    yield from members("ds_widget.replay()", type(replay))
    replay.close()


def flags():
    commands = next(action for action in build_parser()._actions if action.choices).choices
    for name, command in commands.items():
        words = [word for a in command._actions for word in a.option_strings or [a.dest.upper()]]
        yield f"ds-widget {name}: {' '.join(words)}"


def surface():
    return [*names(), *results(), *flags()]


def test_the_public_surface_is_the_promised_one():
    assert surface() == Path(__file__).with_name("public_api.txt").read_text().splitlines()


if __name__ == "__main__":
    print("\n".join(surface()))
