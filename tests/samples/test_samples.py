import pytest

from studio.engine import Page, learn
from studio.engine.evidence.learning import DEFAULT_LEARNER
from studio.samples import sample_annotations, sample_pages


@pytest.mark.parametrize("learner", sorted({"trinity", DEFAULT_LEARNER}))
def test_the_sample_shop_is_extracted_without_a_mistake(learner):
    pages = [Page(raw, name) for name, raw in sample_pages()]
    annotated = list(zip(pages, sample_annotations(), strict=True))

    extractor = learn(pages, learner=learner, annotations=annotated)

    for page, annotation in annotated:
        extraction = extractor.extract(page)
        assert (extraction.status, extraction.records) == ("matched", annotation.records)
