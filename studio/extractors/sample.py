from django.contrib.auth.models import User
from django.db import transaction

from studio.annotations.files import save_all
from studio.engine import Page
from studio.extractors.learning import start_learning
from studio.pagesets import uploading
from studio.pagesets.models import PageSet
from studio.pagesets.services import ids
from studio.projects.services import create_project
from studio.samples import sample_annotations, sample_pages

# Every third page is kept from the learner, so that the score is a fair one.
HELD_BACK = slice(2, None, 3)


@transaction.atomic
def create_sample(owner: User) -> PageSet:
    page_set = create_project(owner, "Sample bookshop").page_sets.create(name="Shelves")
    uploading.store(page_set, [Page(raw, name) for name, raw in sample_pages()])
    save_all(page_set, owner, sample_annotations())
    learning_pages = ids(page_set.pages.all())
    del learning_pages[HELD_BACK]
    start_learning(page_set, owner, pages=learning_pages)
    return page_set
