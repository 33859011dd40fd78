"""Learning, accepting, publishing and running, on all of a project's sites or on some."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from django.contrib.auth.models import User
from rest_framework.exceptions import APIException

from studio.engine import StudioError
from studio.extractors import learning, proposing
from studio.jobs.models import UNFINISHED, Job
from studio.projects.models import Project
from studio.runs import publishing, running, versions
from studio.runs.models import JobKind
from studio.sites import glances
from studio.sites.glances import STANDING, Site


def _learn(site: Site, user: User) -> Job:
    return learning.learn_as_before(site.page_set, user)


def _accept(site: Site, user: User) -> None:
    proposing.accept(site.page_set, user, revision=site.revision)


def _publish(site: Site, user: User) -> Job:
    return publishing.start(JobKind.PUBLISH, site.page_set, user, {"revision": site.revision})


def _run(site: Site, user: User) -> Job | None:
    return running.start(versions.numbered(site.page_set, None), user).job


ACTIONS: dict[str, Callable[[Site, User], Job | None]] = {
    "learn": _learn,
    "accept": _accept,
    "publish": _publish,
    "run": _run,
}


def obstacle(action: str, site: Site) -> str:
    """Why the action does not apply to the site, if it does not."""
    draft = site.draft
    obstacles: dict[str, dict[str, object]] = {
        "learn": {"It has no pages.": not site.page_count},
        "accept": {"It has no proposals.": not site.proposed},
        "publish": {
            "It has no labels.": not (draft and draft.labels),
            "Its proposals have not been accepted.": site.proposed,
            "Its draft is published already.": site.known.get(STANDING) == "published",
        },
        "run": {
            "It has no pages.": not site.page_count,
            "It has no version yet.": not vars(site.page_set)["current"],
        },
    }
    return next((reason for reason, holds in obstacles[action].items() if holds), "")


def apply(
    action: str,
    project: Project,
    user: User,
    page_sets: Collection[int] | None = None,
    revisions: Mapping[str, int] | None = None,
) -> dict[str, Any]:
    """A site that refuses does not keep the others back."""
    sites = {site.page_set.pk: site for site in glances.sites(project, page_sets)}
    if unknown := set(page_sets or ()) - set(sites):
        raise StudioError(f"This project has no page set {min(unknown)}.")
    at_it = project.jobs.filter(kind=action, state__in=UNFINISHED)
    busy = set(at_it.values_list("page_set", flat=True))
    done, skipped = [], []
    for pk in sites if page_sets is None else dict.fromkeys(page_sets):
        site = sites[pk]
        entry: dict[str, Any] = {"page_set": pk, "name": site.page_set.name}
        glances.refresh(site, [STANDING] if action == "publish" else [])
        reason = "That is under way already." if pk in busy else obstacle(action, site)
        if not reason and (revisions or {}).get(str(pk), site.revision) != site.revision:
            reason = "Its draft was changed meanwhile. Look at it again."
        try:
            job = None if reason else ACTIONS[action](site, user)
        except (APIException, StudioError) as refusal:
            reason = str(refusal)
        if reason:
            skipped.append({**entry, "reason": reason})
        else:
            done.append({**entry, "job": job})
    return {"done": done, "skipped": skipped}
