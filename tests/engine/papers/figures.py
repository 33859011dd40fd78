"""Figs. 4 to 8 of Sleiman and Corchuelo (2014), line by line and under the paper's names.

A Text is a tuple of tokens. Where a figure disagrees with the prose around it, a comment says so,
and the prose is followed.
"""

from dataclasses import dataclass, field

NIL = None


@dataclass
class Node:
    items: list = field(default_factory=list)
    pattern: tuple = ()
    prefix: "Node | None" = None
    separators: "Node | None" = None
    suffix: "Node | None" = None

    @property
    def texts(self):
        """nil says that there is no separator. It is not a Text."""
        return [item for item in self.items if item is not NIL]


def create_trinary_tree(node, min, max):
    """Fig. 4."""
    expanded = False
    size = max
    while size >= min and not expanded:
        expanded = expand(node, size)
        size = size - 1
    if expanded:
        for leaf in (node.prefix, node.separators, node.suffix):
            create_trinary_tree(leaf, min, size + 1)


def expand(node, s):
    """Fig. 5."""
    result = False
    if len(node.texts) > 1:
        map, pattern = find_pattern(node, s)
        if map != {}:
            result = True
            create_children(node, map, pattern)
    return result


def find_pattern(node, s):
    """Fig. 6."""
    found = False
    base = find_shortest_text(node)
    pattern = ()
    i = 0
    while i <= len(base) - s and not found:
        map = {}
        found = True
        for text in node.texts:
            if text and found:
                matches = find_matches(text, base, i, s)
                found = len(matches) > 0
                map = map | {text: matches}
        if found:
            pattern = base[i : i + s]
        i = i + 1
    # The figure returns the last map that it tried. §2.3 has it empty if no pattern is shared.
    return (map if found else {}), pattern


def find_shortest_text(node):
    return min((text for text in node.texts if text), key=len, default=())


def find_matches(text, base, i, s):
    """The positions, without overlaps, at which a window of `base` matches `text`."""
    matches = []
    for position in range(len(text)):
        is_free = not matches or position >= matches[-1] + s
        if is_free and text[position : position + s] == base[i : i + s]:
            matches.append(position)
    return matches


def create_children(node, map, pattern):
    """Fig. 7."""
    prefixes = Node()
    separators = Node()
    suffixes = Node()
    node.pattern = pattern
    for text in node.texts:
        if text in map:  # §2.3 goes over "the Texts in map", which leaves out the empty ones.
            matches = map[text]
            prefixes.items.append(text[: matches[0]])
            separators.items.extend(compute_separators(matches, text, len(pattern)))
            suffixes.items.append(text[matches[-1] + len(pattern) :])
    node.prefix = prefixes
    node.separators = separators
    node.suffix = suffixes


def compute_separators(matches, text, s):
    if len(matches) == 1:
        return [NIL]
    return [text[matches[k] + s : matches[k + 1]] for k in range(len(matches) - 1)]


def learn_template(node, fresh_capturing_group):
    """Fig. 8. It returns its own part of the result, where the figure adds the whole twice."""
    result = ""
    if is_optional(node):
        result += "("
    if node.prefix is None:
        if len(set(node.texts)) > 1:
            result += fresh_capturing_group()
        elif node.texts:  # The figure omits that a leaf without variability is a literal.
            result += "".join(node.texts[0])
    else:
        result += learn_template(node.prefix, fresh_capturing_group)
        result += "".join(node.pattern)
        if is_repeatable(node):
            result += "(" + learn_template(node.separators, fresh_capturing_group)
            result += "".join(node.pattern)
            if NIL in node.separators.items:
                result += ")*"  # The figure has "*".
            else:
                result += ")+"  # The figure has "+)".
        result += learn_template(node.suffix, fresh_capturing_group)
    if is_optional(node):
        result += ")?"  # The figure has ")".
    return result


def is_optional(node):
    """§2.4: one or more of its Texts, but not all, are empty."""
    return 0 < node.texts.count(()) < len(node.texts)


def is_repeatable(node):
    """§2.4: one or more of its Texts have more than one occurrence of the shared pattern."""
    size = len(node.pattern)
    return any(len(find_matches(text, node.pattern, 0, size)) > 1 for text in node.texts)
