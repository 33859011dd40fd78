"""Changing what drafts and annotations share: a project's fields, and a page set's settings."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from studio.annotations import agreement
from studio.extractors import history
from studio.pagesets import services as page_sets
from studio.pagesets.models import PageSet
from studio.projects import services as projects
from studio.projects.models import Field


@transaction.atomic
def update_field(field: Field, *, by: User | None = None, **values: Any) -> Field:
    changed = projects.update_field(field, by=by, **values)
    if changed.name != field.name:
        history.outdate(field.project)
    return changed


@transaction.atomic
def delete_field(field: Field, user: User) -> None:
    projects.delete_field(field, user)
    history.outdate(field.project)
    agreement.recount(field.project)


@transaction.atomic
def update_page_set(page_set: PageSet, user: User, **values: Any) -> None:
    page_sets.update_page_set(page_set, user, **values)
    history.note_settings(page_set, user)
