"""How a value meets the text around it: whether it is shown, and where its words end.

A site keeps "In stock" in the page, and hides it when the thing is sold out. An editor links the
second name in `By Ann and <a>Bob</a>`, and the bare text is then only a part of the value.
"""

from collections.abc import Sequence

from studio.engine.features import is_amount
from studio.engine.page import (
    TEXT,
    Element,
    NodePlace,
    RawNode,
    Text,
    has_word,
    is_inline,
    is_out_of_sight,
    is_struck,
    visible_text,
)
from studio.engine.rules import Habit, Seam, Worry

_QUOTED = 40
_SIDES: tuple[Seam, ...] = ("start", "end")
_HIDDEN = Worry("unseen", "may no longer apply: the page hides it, unlike before")


def seams_of(places: Sequence[NodePlace], *, is_list: bool) -> tuple[Seam, ...]:
    """What holds for all of a field's learning values, and is worth watching.

    In a list, what is switched off and on is a price or one of a few set phrases. Words beside an
    element change the sense of an amount in it, as "From" does, but a list's badges not of a name.
    """
    if places[0].lens.attribute or places[0].node.datum:
        return ()
    texts = [place.text for place in places]
    are_amounts = all(map(is_amount, texts))
    found: list[Seam] = []
    if are_amounts or not is_list or len(set(texts)) * 2 <= len(texts):
        found += ["shown"] * (not any(map(_is_unseen, places)))
    if all(p.node.is_inline if are_amounts or not is_list else p.node.tag == TEXT for p in places):
        found += [side for side in _SIDES if not any(_run_on(place, side) for place in places)]
    return tuple(found)


def about_seams(habit: Habit, place: NodePlace, *, is_single: bool) -> Worry | None:
    for seam in habit.seams:
        if seam == "shown":
            if _is_unseen(place):
                return _HIDDEN
        elif is_single and (words := _run_on(place, seam)):
            where = "before" if seam == "start" else "after"
            reason = f"may be only a part: “{words[:_QUOTED]}” now stands right {where} it"
            return Worry("run-on", reason, words[:_QUOTED])
    return None


def _is_unseen(place: NodePlace) -> bool:
    return (element := place.element) is not None and is_out_of_sight(element)


def _run_on(place: NodePlace, side: Seam) -> str:
    """The words that touch a value in running text: a bare text beside an inline element."""
    own = place.raw
    if type(own) is Text and side == "end":
        own = place.node.content[-1]
    if own is None:
        return ""
    other: RawNode | None = own.previous_sibling if side == "start" else own.next_sibling
    if type(other) is Text:
        words = visible_text([other]) if type(own) is Element else ""
    elif type(other) is Element and type(own) is Text:
        words = visible_text([other]) if is_inline(other.tag) and not is_struck(other) else ""
    else:
        return ""
    return words if has_word(words) else ""
