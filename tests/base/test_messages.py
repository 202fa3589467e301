"""An error keeps its cause and its advice apart, and each host words them for its own users."""

import ast
import io
import pickle
import re
from pathlib import Path

import pytest

import ds_widget as dsw
from ds_widget._base.messages import message_of
from ds_widget._cli.terminal import with_flags
from ds_widget._jupyter.tab.wording import without_code


@pytest.mark.parametrize("name", ["a", "{0} {item}", "b. Give item=. Or dsw.Tags"])
def test_each_host_words_the_advice_and_leaves_the_users_text_alone(name):
    with pytest.raises(dsw.InputError) as raised:
        dsw.read_items(io.StringIO(f"id,text\n{name},x\n{name},y\n"))
    error = pickle.loads(pickle.dumps(raised.value))
    assert error.cause.endswith(f"the same id, {name!r}.") and len(error.fixes) == 2
    assert type(str(error)) is str
    hosts = str(error), with_flags(message_of(error)), without_code(error)
    for text, advice in zip(hosts, ("with item=.", "with --item.", "column of ids."), strict=True):
        assert text.startswith(error.cause) and advice in text.removeprefix(error.cause)


def test_no_reader_names_a_keyword_in_plain_text():
    """Such advice would reach a screen or a terminal as Python. Use `fix` or `worded`."""
    keyword = re.compile(r"\b(item|workers?|label|format|sheet|encoding|add_classes)=")
    root, found = Path(dsw.__file__).parent, []
    for path in root.rglob("*.py"):
        if "_io" not in path.parts or path.name == "options.py":  # that checks Python's own call
            continue
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = [node.value for node in nodes if isinstance(node, ast.Expr)]
        texts = (n for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
        found += [f"{path.name}:{n.lineno}" for n in texts if keyword.search(str(n.value))]
    assert found == []
