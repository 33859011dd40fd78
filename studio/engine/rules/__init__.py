"""Templates as data: groups, the paths that lead to them, and the walk along those paths."""

from studio.engine.rules.completeness import ASTRAY, REFUSED, SKIPPED
from studio.engine.rules.expression import (
    Capture,
    FieldsOf,
    Literal,
    Part,
    Piece,
    Repeat,
    Skip,
    groups_in,
    pieces,
)
from studio.engine.rules.groups import describe_values
from studio.engine.rules.lines import Line, Operator, Sign, lay_out
from studio.engine.rules.matcher import walk
from studio.engine.rules.nested import NestedTemplate
from studio.engine.rules.routes import Route, Target, grow, lone_trunk, source_of
from studio.engine.rules.steps import Condition, Path, Step, anchored, observed, repeats_of
from studio.engine.rules.template import (
    Captured,
    Group,
    Habit,
    Match,
    Matcher,
    OutlineNode,
    Repetition,
    Seam,
    Source,
    Standing,
    Template,
    Witness,
    Worry,
    generated_names,
    group_values,
)
from studio.engine.rules.walker import GUESS, MOVED

__all__ = [
    "ASTRAY",
    "GUESS",
    "MOVED",
    "REFUSED",
    "SKIPPED",
    "Capture",
    "Captured",
    "Condition",
    "FieldsOf",
    "Group",
    "Habit",
    "Line",
    "Literal",
    "Match",
    "Matcher",
    "NestedTemplate",
    "Operator",
    "OutlineNode",
    "Part",
    "Path",
    "Piece",
    "Repeat",
    "Repetition",
    "Route",
    "Seam",
    "Sign",
    "Skip",
    "Source",
    "Standing",
    "Step",
    "Target",
    "Template",
    "Witness",
    "Worry",
    "anchored",
    "describe_values",
    "generated_names",
    "group_values",
    "groups_in",
    "grow",
    "lay_out",
    "lone_trunk",
    "observed",
    "pieces",
    "repeats_of",
    "source_of",
    "walk",
]
