"""Stored templates, read back as the kind that their learner makes."""

import re

from studio.engine.errors import ExtractorError
from studio.engine.papers import TokenTemplate
from studio.engine.rules import NestedTemplate, Template
from studio.engine.stored import load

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
