"""From pages to an extractor."""

from collections.abc import Callable, Collection, Iterable, Sequence

from studio.engine.errors import LearningError
from studio.engine.evidence.kind import Kind
from studio.engine.evidence.proposing import ONLY_NESTED, Placing, propose
from studio.engine.evidence.sources import from_annotations
from studio.engine.extract import Extractor
from studio.engine.features import Fingerprint, choose_pages
from studio.engine.induce import frame, learn_nested, teach
from studio.engine.limits import LEARNING_TIME, Deadline
from studio.engine.page import Page
from studio.engine.papers import Options, learn_pairwise, learn_trinity
from studio.engine.records import Annotation
from studio.engine.rules import Template

_LEARNERS: dict[str, Callable[[Sequence[Page], Options, Deadline], Template]] = {
    "nested": learn_nested,
    "trinity": learn_trinity,
    "pairwise": learn_pairwise,
}
LEARNERS = tuple(_LEARNERS)
DEFAULT_LEARNER = LEARNERS[0]
_DEFAULT_OPTIONS = Options()
NOTHING_FITS = (
    "No group gives any annotated value. Check that the annotations belong to these pages, "
    "and that their values are spelt as the pages show them."
)
_NOTHING_PLACED = (
    "None of the fields could be placed. The pages may be of another kind, or be filled by "
    "scripts. Annotate one of them to show where the values are."
)


def learn(
    pages: Iterable[Page | bytes],
    *,
    learner: str = DEFAULT_LEARNER,
    options: Options = _DEFAULT_OPTIONS,
    annotations: Iterable[tuple[Page, Annotation]] = (),
    kind: Kind | None = None,
    like: Sequence[Extractor] = (),
    leave_empty: Collection[str] = (),
    progress: Callable[[float, str], None] | None = None,
    explain: Callable[[dict[str, Placing]], None] | None = None,
) -> Extractor:
    """Learn the pages' template from a varied sample, and label it if there is evidence.

    Fields that no annotation has checked are placed by the traits that `kind` and the extractors in
    `like` give them, but for those in `leave_empty`. `explain` is told where and why.
    `progress` is told the share that is done and the current step. It may raise to cancel.
    """
    if learner not in _LEARNERS:
        raise LearningError(f"There is no learner {learner!r}. Choose {', '.join(LEARNERS)}.")
    known = Kind.of(kind, like)
    is_proposed = bool(known.fields)
    if is_proposed and learner != "nested":
        raise LearningError(ONLY_NESTED)
    report = progress or (lambda share, step: None)
    deadline = Deadline(LEARNING_TIME, "Learning")
    annotated = list(annotations)

    report(0.0, "Choosing pages")
    chosen = choose_pages(
        (page if isinstance(page, Page) else Page(page) for page in pages),
        [page for page, annotation in annotated if annotation.records],
        deadline,
    )
    report(0.25, f"Comparing {len(chosen)} pages")
    if (
        annotated or is_proposed
    ) and learner == "nested":  # Labelling adds the groups that it needs.
        template: Template = frame(chosen)
    else:
        template = _LEARNERS[learner](chosen, options, deadline)
    extractor = Extractor(template.but(fingerprint=Fingerprint.of(chosen)), known.fields)
    if annotated:
        report(0.7, "Labelling groups")
        extractor = teach(extractor, from_annotations(annotated), chosen)
        if not extractor.is_labelled:
            raise LearningError(NOTHING_FITS)
    if is_proposed:
        report(0.8, "Looking for the fields")
        checked = {name for _, annotation in annotated for name in annotation.fields}
        unchecked = known.traits.keys() - {*checked, *leave_empty}
        proposed = propose(extractor, chosen, kind, like, unchecked)
        extractor = proposed.extractor
        if not extractor.is_labelled:
            raise LearningError(_NOTHING_PLACED)
        if explain:
            explain(proposed.placings)
    report(1.0, "Done")
    return extractor
