"""The fast learner against the paper's own algorithms, and the pattern against the matcher."""

import random

import pytest

from studio.engine import Extractor, LearningError, Page
from studio.engine.limits import LEARNING_TIME, Deadline
from studio.engine.papers.options import Options
from studio.engine.papers.trinity import create_trinary_tree, learn_trinity
from studio.engine.rules.template import generated_names
from tests.engine.papers import figures

TAGS = ["<p>", "</p>", "<i>", "<br/>", "<li>"]


def documents(rng, tokens):
    """A few edits of one document over few tokens, so that ties and overlaps are common."""
    tokens = rng.sample(tokens, rng.randint(2, len(tokens)))
    shared = rng.choices(tokens, k=rng.randint(0, 25))
    made = []
    for _ in range(rng.randint(2, 5)):
        text = list(shared)
        for _ in range(rng.randint(0, 5)):
            start = rng.randint(0, len(text))
            end = start + rng.randint(0, 5)
            text[start:end] = rng.choice([[], text[start:end] * 3, rng.choices(tokens, k=3)])
        made.append(tuple(text))
    return made


def sizes(rng):
    smallest = rng.choice([1, 1, 2, 3])
    return smallest, smallest + rng.choice([0, 1, 4, 40])


def papers_tree(texts, smallest, largest):
    root = figures.Node(list(texts))
    figures.create_trinary_tree(root, smallest, largest)
    return root


def as_in_the_paper(node):
    children = (node.prefix, node.separators, node.suffix) if node.pattern else ()
    return node.texts, figures.NIL in node.items, node.pattern, [*map(as_in_the_paper, children)]


def as_in_the_learner(node):
    children = [*map(as_in_the_learner, node.children)]
    return [*map(tuple, node.texts)], node.has_nil, tuple(node.pattern), children


def learnt(learner, texts, options):
    pages = [Page("".join(text).encode()) for text in texts]
    return Extractor(learner(pages, options, Deadline(LEARNING_TIME, "Learning"))), pages


def test_the_fast_code_builds_the_papers_tree():
    for seed in range(2000):
        rng = random.Random(seed)
        texts, bounds = documents(rng, list("abcdef")), sizes(rng)
        fast = create_trinary_tree(["".join(text) for text in texts], *bounds)
        assert as_in_the_learner(fast) == as_in_the_paper(papers_tree(texts, *bounds)), seed


def test_the_notation_is_that_of_figure_8():
    for seed in range(500):
        rng = random.Random(seed)
        texts, bounds = documents(rng, TAGS), sizes(rng)
        root = papers_tree(texts, *bounds)
        groups = (f"{{{name}}}" for name in generated_names())
        expression = figures.learn_template(root, groups.__next__)
        if len(set(texts)) == 1 or not root.pattern or "{A}" not in expression:
            with pytest.raises(LearningError):
                learnt(learn_trinity, texts, Options(*bounds))
        else:
            extractor, _ = learnt(learn_trinity, texts, Options(*bounds))
            assert extractor.notation() == expression, seed
