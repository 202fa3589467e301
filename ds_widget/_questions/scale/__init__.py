"""The model of a scale: `_model`'s fit and online step, with parts that know the steps' order.

`Evidence.solver` switches it on. The class codes are then the scale's order.
"""

from ds_widget._questions.scale.em import solver_of
from ds_widget._questions.scale.ranges import stated_range
from ds_widget._questions.scale.steps import Steps, is_descending, near_miss, spread_of

__all__ = ["Steps", "is_descending", "near_miss", "solver_of", "spread_of", "stated_range"]
