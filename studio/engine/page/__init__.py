"""From bytes to a tree: a page's elements and data, how values are read, and where they stand."""

from studio.engine.page.document import (
    Comment,
    Doctype,
    Element,
    Namespace,
    Page,
    RawNode,
    Text,
    Token,
    TokenType,
    decode,
    parse_text,
    tokenize,
    unescape,
)
from studio.engine.page.marks import marks_of, stem
from studio.engine.page.nodes import LINE, MAX_DEPTH, TEXT, Node, page_order, root_of
from studio.engine.page.place import NodePlace
from studio.engine.page.readings import FORMS, LAST, Cut, Form, Reading, has_word
from studio.engine.page.shells import ADVICE, is_shell
from studio.engine.page.source_text import Run, decoded_runs, source_offset
from studio.engine.page.sourcemap import AttributeRange, TextRange, source_map
from studio.engine.page.spans import Place, Span
from studio.engine.page.text import (
    FORMATTING,
    SEPARATORS,
    UNSEEN,
    VOID,
    collapse,
    comparable,
    escape,
    holds_value,
    is_inline,
    text_pieces,
)

__all__ = [
    "ADVICE",
    "FORMATTING",
    "FORMS",
    "LAST",
    "LINE",
    "MAX_DEPTH",
    "SEPARATORS",
    "TEXT",
    "UNSEEN",
    "VOID",
    "AttributeRange",
    "Comment",
    "Cut",
    "Doctype",
    "Element",
    "Form",
    "Namespace",
    "Node",
    "NodePlace",
    "Page",
    "Place",
    "RawNode",
    "Reading",
    "Run",
    "Span",
    "Text",
    "TextRange",
    "Token",
    "TokenType",
    "collapse",
    "comparable",
    "decode",
    "decoded_runs",
    "escape",
    "has_word",
    "holds_value",
    "is_inline",
    "is_shell",
    "marks_of",
    "page_order",
    "parse_text",
    "root_of",
    "source_map",
    "source_offset",
    "stem",
    "text_pieces",
    "tokenize",
    "unescape",
]
