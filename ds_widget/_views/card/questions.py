"""A question as a page is sent it."""

from ds_widget._views.card.keys import ChosenKeys, keys_for
from ds_widget._views.card.protocol import Class, Question
from ds_widget._work.labelling.schema import QuestionSchema


def describe_question(question: QuestionSchema, keys: ChosenKeys) -> Question:
    kind = question.kind
    classes = [
        Class(str(name), question.descriptions.get(name, ""), key)
        for name, key in zip(question.classes, keys_for(question, keys), strict=True)
    ]
    for name, position in question.former.items():
        classes[position].formerly.append(str(name))
    return Question(
        name=question.name,
        kind=kind.name,
        classes=classes,
        settings=kind.settings,
        title=kind.terms.title,
        noun=kind.terms.one,
        one_class=kind.one_class,
        ordered=kind.ordered,
    )
