"""The reference is generated from the docstrings, so they must say what each argument is."""

import inspect
import re

import ds_widget as dsw
from ds_widget import demo
from ds_widget._kinds.kind import Kind
from ds_widget.compat import crowdkit

MAIN_CALLS = [
    *(dsw.Project, dsw.Project.record, dsw.Project.record_many, dsw.Project.label_with),
    *(dsw.Project.consensus, dsw.Project.import_annotations, dsw.Project.training_data),
    *(dsw.aggregate, dsw.read_annotations, dsw.read_items, dsw.Policy, dsw.Scale, dsw.Tags),
]


def public_calls():
    for module in (dsw, crowdkit, dsw.datasets, demo):
        for name in module.__all__:
            value = getattr(module, name)
            if not callable(value) or (inspect.isclass(value) and issubclass(value, Exception)):
                continue
            yield name, value
            if inspect.isclass(value) and not issubclass(value, Kind):
                for member, own in inspect.getmembers(value, inspect.isroutine):
                    if member[0] != "_" and str(getattr(own, "__module__", "")).startswith("ds_"):
                        yield f"{name}.{member}", own


def test_every_public_call_names_each_of_its_arguments():
    lacking = {}
    for name, call in public_calls():
        text = (inspect.getdoc(call) or "").partition(">>>")[0]
        described = " ".join(re.findall(r"`[^`]+`|^ +[\w*, ]+:", text, re.MULTILINE))
        parameters = inspect.signature(call).parameters.values()
        arguments = {each.name for each in parameters if each.kind != each.VAR_KEYWORD} - {"self"}
        if unnamed := arguments - set(re.findall(r"\w+", described)) or not text:
            lacking[name] = unnamed
    assert lacking == {}


def test_the_main_calls_have_an_example():
    assert [call.__name__ for call in MAIN_CALLS if ">>>" not in call.__doc__] == []
