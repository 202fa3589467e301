"""The flags that declare a question's classes, and those that choose a question."""

from argparse import ArgumentParser, Namespace

from ds_widget._base.errors import InputError, listing
from ds_widget._base.questions import LONE_QUESTION
from ds_widget._io.typed_classes import from_list
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.registry import KINDS, as_questions
from ds_widget._state.session import Session


def add_declaring(parser: ArgumentParser, whose: str) -> None:
    """Add the flags that say what is asked about each item."""
    add = (
        parser.add_argument_group(
            "questions",
            f"What {whose} asks, as in --classes bug,other or --scale 1..5. By default, the "
            "classes are the file's labels.",
        )
        .add_mutually_exclusive_group()
        .add_argument
    )
    for name, kind in KINDS.items():
        add(f"--{name}", metavar="A,B", help=f"ask one such question, with these {kind.terms.many}")
    add(
        "--question",
        metavar="NAME=CLASSES",
        action="append",
        default=[],
        help="one of several questions: topic=a,b or stars=scale:1..5 or areas=tags:a,b. NAME "
        "alone chooses one question of a project that exists",
    )


def declared(arguments: Namespace) -> dict[str, Kind]:
    """Return the questions that the flags declare, if they do."""
    for kind in KINDS:
        if (text := getattr(arguments, kind.replace("-", "_"))) is not None:
            return {LONE_QUESTION: _classes(kind, text)}
    if not any("=" in text for text in arguments.question):
        return {}
    questions = {}
    for text in arguments.question:
        name, equals, classes = (part.strip() for part in text.partition("="))
        if not equals or name in questions:
            raise InputError(f"Give --question once for each, as in --question {name}=a,b.")
        prefix, _, rest = classes.partition(":")
        kinds = [kind for kind in KINDS if kind == prefix]
        questions[name] = _classes(kinds[0], rest) if kinds else _classes("classes", classes)
    return as_questions(questions)


def chosen(arguments: Namespace) -> str | None:
    """Return the one question that `--question NAME` chooses, if it does."""
    names = [text for text in arguments.question if "=" not in text]
    if len(names) > 1:
        raise InputError(f"--question chooses one question, not {listing(names)}. Or leave it out.")
    return names[0] if names else None


def narrowed(session: Session, name: str | None) -> Session:
    """Return the session of one question, or with None that of them all."""
    if name is None:
        return session
    with session.reading() as state:
        return session.questions()[state.question(name).name]


def _classes(kind: str, text: str) -> Kind:
    return from_list(kind, text, f"--{kind}")
