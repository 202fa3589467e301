"""Which of the questions that a file names, or that `label=` does, stands for which of ours."""

from collections.abc import Mapping

from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.messages import fix, worded
from ds_widget._base.questions import LONE_QUESTION
from ds_widget._io import vocabulary
from ds_widget._io.options import ColumnName, ReadOptions
from ds_widget._io.question import FileQuestion
from ds_widget._io.vocabulary import key

Chosen = list[
    tuple[FileQuestion, ColumnName | None]
]  # each with its name in the file, if that is known


def choose(file: str, named: list[str], options: ReadOptions, is_tool: bool = False) -> Chosen:
    """Pair the questions to read with those that a file names. None lets a tool's reader pick."""
    if options.label is not None:
        return as_asked(options)
    if not options.questions:
        return (
            [(FileQuestion(), None)] if is_tool else [(FileQuestion(name), name) for name in named]
        )
    matches = {name: match(name, options.all_questions) for name in named}
    chosen = [(q, name) for q in options.questions for name in named if matches[name] is q]
    unknown = [name for name in named if not matches[name]]
    if is_tool:
        unknown = [n for n in unknown if not (vocabulary.is_remark(n) or vocabulary.is_detail(n))]
    is_lone, wants_one = len(options.all_questions) == 1, len(options.questions) == 1
    if is_lone and is_tool:
        is_named = chosen and chosen[0][0].name != LONE_QUESTION
        return [chosen[0] if is_named else (options.question, None)]
    if wants_one and not chosen and len(unknown) == 1 and (is_tool or is_lone):
        return [(options.question, unknown[0])]
    if chosen and (not unknown or (wants_one and not is_lone)):
        return list(chosen)
    raise _mismatch(file, named, unknown, [name for _, name in chosen], options)


def as_asked(options: ReadOptions) -> Chosen:
    """Return the questions that `label=` names, each with its place in the file."""
    label = options.label
    sources = options.label_columns
    if not isinstance(label, Mapping) and len(sources) == 1 and len(options.questions) < 2:
        return [(options.question, sources[0])]
    chosen: Chosen = []
    for name, source in zip(label if isinstance(label, Mapping) else sources, sources, strict=True):
        question = (
            match(str(name), options.questions) if options.questions else FileQuestion(str(name))
        )
        if question is None or any(question.name == other.name for other, _ in chosen):
            asks = [each.name for each in options.questions] or [str(name)]
            raise InputError(
                worded(
                    "{label} names {!r}, and the questions to read are {}, each once.{}",
                    name,
                    listing(asks, 30),
                    did_you_mean(name, asks),
                )
                + fix("Map each to its name in the file, as in {label}.", label={asks[0]: source})
                + fix("Columns that are each a tag need dsw.Tags.")
            )
        chosen.append((question, source))
    return chosen


def match(name: str, questions: tuple[FileQuestion, ...]) -> FileQuestion | None:
    """Return the question that a name stands for, whatever its case and punctuation."""
    exact = (question for question in questions if question.name == name)
    alike = (question for question in questions if key(question.name) == key(name) != "")
    return next(exact, None) or next(alike, None)


def _mismatch(
    file: str, named: list[str], unknown: list[str], known: list[str], options: ReadOptions
) -> InputError:
    asks = [question.name for question in options.questions]
    if not unknown:
        return InputError(
            f"{file} holds no answers to {listing(asks)}. Its questions are: "
            f"{listing(named, 30) or 'none'}."
        )
    problem = f"{file} has answers to {listing(unknown, 30)}, and the project asks"
    if len(asks) == 1:
        asked = "one question" if asks == [LONE_QUESTION] else repr(asks[0])
        return InputError(
            f"{problem} {asked}."
            + fix(
                "Say which to read, as in {label}, or make a project that has them all with "
                "{questions}.",
                label=[*known, *unknown][0],
            )
        )
    pairs = {
        q.name: n for q in options.questions for n in known if match(n, options.questions) is q
    }
    free = [name for name in asks if name not in pairs]
    advice = fix("To read only the others, give {label}.", label=known) if known else ""
    if free:
        pairs[free[0]] = unknown[0]
        advice += fix("If {!r} is {!r}, give {label}.", unknown[0], free[0], label=pairs)
    return InputError(f"{problem} {listing(asks, 30)}." + advice)
