"""Stored templates, read back as the kind that their learner makes."""

import re

from studio.engine.errors import ExtractorError
from studio.engine.nested.template import NestedTemplate
from studio.engine.schema import load
from studio.engine.template import Template
from studio.engine.trinary.template import TokenTemplate

_KINDS: dict[str, type[Template]] = {
    "nested": NestedTemplate,
    "trinity": TokenTemplate,
    "pairwise": TokenTemplate,
}


def load_template(data: object) -> Template:
    learner = load(str, load(dict, data, "template").get("learner"), "template.learner")
    if learner not in _KINDS:
        raise ExtractorError(f"template.learner cannot be {learner!r:.40}.")
    template = load(_KINDS[learner], data, "template")
    names = template.group_names
    if len(set(names)) < len(names) or not all(re.fullmatch("[A-Z]+", name) for name in names):
        raise ExtractorError("template.groups must have distinct names of capital letters.")
    return template
