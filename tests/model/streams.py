"""Ways to bring answers into the live model."""

import numpy as np

from ds_widget._model.answers import NONE, Answers
from ds_widget._model.live import LiveModel


def loaded(answers, gold=None, voice=None, scheme=None):
    gold = np.full(answers.n_items, NONE) if gold is None else np.asarray(gold)
    voice = np.arange(answers.n_workers) if voice is None else np.asarray(voice)
    return LiveModel(answers, gold=gold, voice=voice, scheme=scheme)


def empty(n_items, n_workers, n_classes, **options):
    nothing = np.empty(0, np.intp)
    return loaded(Answers(nothing, nothing, nothing, n_items, n_workers, n_classes), **options)


def feed(model, answers):
    for row in np.column_stack([answers.item, answers.worker, answers.label]).tolist():
        model.answer(*row)
    return model


def streamed(answers, **options):
    return feed(empty(answers.n_items, answers.n_workers, answers.n_classes, **options), answers)


def shuffled(answers, seed=0):
    return answers.take(np.random.default_rng(seed).permutation(len(answers)))


def flag_names(reliability):
    return [[flag.name for flag in flags] for flags in reliability.flags]
