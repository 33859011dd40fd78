"""Which pages a template was learnt from, and why those."""

from collections.abc import Collection

from studio.engine.limits import LEARNING_PAGES
from studio.engine.rules import Template
from studio.extractors import drafts
from studio.extractors.desk import Desk
from studio.extractors.models import Draft
from studio.pagesets.models import PageSet


def why(page_set: PageSet, template: Template, offered: Collection[int], *, ticked: bool) -> str:
    """`offered` are the pages that the learner was given to choose from."""
    used, total = len(template.learnt_from), page_set.pages.count()
    among = f"the {len(offered):,} that were chosen" if ticked else f"the set's {total:,}"
    if template.learner == "pairwise" and len(offered) > used:
        return f"The pairwise learner compares only two pages: the first of a sample of {among}."
    if used >= LEARNING_PAGES.value and len(offered) > used:
        return f"They are the most varied of {among}. More would take longer, and teach little."
    distinct = len(set(page_set.captures.filter(pk__in=offered).values_list("blob", flat=True)))
    left_out = {
        "kept back, so that Quality can score unseen pages": 0 if ticked else total - len(offered),
        "the same as another page": len(offered) - distinct,
        "unlike the rest, as error pages are": distinct - used,
    }
    reasons = [f"{n:,} {'is' if n == 1 else 'are'} {so}" for so, n in left_out.items() if n > 0]
    if reasons:
        return f"Of {among}, {'; '.join(reasons)}."
    return "Learning was given just these." if ticked else "They were all of the set's pages."


def describe(draft: Draft, desk: Desk) -> dict[str, object]:
    hashes = drafts.template_of(draft, desk).learnt_from
    learnt_from = draft.page_set.captures.filter(blob__in=hashes)
    pages = {page.blob_id: page for page in learnt_from.reverse()}
    return {
        "count": len(hashes),
        "reason": drafts.why_learnt(draft),
        "pages": list(reversed(pages.values())),
    }
