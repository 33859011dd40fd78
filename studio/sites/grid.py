"""A project's page sets against its fields, the worst first."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any

from django.db.models import Max

from studio.extractors import kinds, proposing
from studio.extractors.evidence import Proposal
from studio.jobs.models import UNFINISHED, Job, JobState
from studio.pagesets.models import PageSet
from studio.projects.models import Field, Project
from studio.runs import health
from studio.runs.checks import Check, Verdict
from studio.runs.models import Run
from studio.sites import actions, glances
from studio.sites.glances import CELLS, KIND, STANDING, Site
from studio.sites.models import RunOnUpload


class State(StrEnum):
    """Of a site, the worst first."""

    FAILED = "failed"
    DRIFTED = "drifted"
    UNLABELLED = "unlabelled"
    NOT_LEARNT = "not_learnt"
    PROPOSED = "proposed"
    UNPUBLISHED = "unpublished"
    NOT_RUN = "not_run"
    ATTENTION = "attention"
    NO_PAGES = "no_pages"
    READY = "ready"


class CellState(StrEnum):
    """The worst first."""

    DOUBTED = "doubted"
    NOT_FOUND = "not_found"
    SOME = "some"
    FILLED = "filled"
    LEFT_EMPTY = "left_empty"
    UNKNOWN = "unknown"


# The steps from pages to the table. An export that failed, say, is no fault of the site.
_JOBS_SHOWN = ("fetch", "learn", "label", "publish", "run", "compare_records")
_TO_LOOK_AT = (CellState.DOUBTED, CellState.NOT_FOUND)


def describe(project: Project) -> dict[str, Any]:
    # Jobs are read first: one that ends meanwhile is then still said to be under way.
    is_working = project.jobs.filter(state__in=UNFINISHED).exists()
    latest = (
        project.jobs.filter(kind__in=_JOBS_SHOWN, page_set__isnull=False)
        .order_by()
        .values("page_set")
    )
    jobs = Job.objects.filter(pk__in=latest.annotate(last=Max("pk")).values("last"))
    job_of = {job.page_set_id: job for job in jobs.defer("parameters")}
    sites, fields = glances.sites(project), list(project.fields.all())
    glances.refresh_some(sites)
    automatic = RunOnUpload.objects.filter(page_set__project=project)
    running = set(automatic.values_list("page_set", flat=True))
    rows = [
        {**_row(s, fields, job_of.get(s.page_set.pk)), "runs_on_upload": s.page_set.pk in running}
        for s in sites
    ]
    return {
        "is_working": is_working,
        "kind": kinds.name_of(project.pk),
        "project_fields": fields,
        "sites": sorted(rows, key=_rank),
    }


def describe_one(page_set: PageSet) -> dict[str, Any]:
    [site] = glances.sites(page_set.project, [page_set.pk])
    glances.refresh(site, [KIND])
    return {
        "runs_on_upload": RunOnUpload.objects.filter(page_set=page_set).exists(),
        "looks_like": site.known.get(KIND),
        "project_kind": kinds.name_of(page_set.project_id),
    }


def _rank(row: Mapping[str, Any]) -> tuple[object, ...]:
    faults = [-sum(cell["state"] == state for cell in row["cells"]) for state in _TO_LOOK_AT]
    return list(State).index(row["state"]), *faults, row["name"].casefold(), row["page_set"]


def _row(site: Site, fields: Sequence[Field], job: Job | None) -> dict[str, Any]:
    standing, read = health.describe(site.page_set), site.known.get(CELLS, {})
    runs: list[Run] = vars(site.page_set)["latest"]
    last = next((run for run in runs if run.finished_at), None)
    notes = proposing.notes(site.draft) if site.draft else {}
    is_worth_showing = job and job.state in (*UNFINISHED, JobState.FAILED)
    return {
        "page_set": site.page_set.pk,
        "name": site.page_set.name,
        "page_count": site.page_count,
        "revision": site.revision,
        "version": standing["version"],
        "state": _state(site, str(standing["state"]), job),
        "actions": [name for name in actions.ACTIONS if not actions.obstacle(name, site)],
        "job": job if is_worth_showing else None,
        "is_stale": site.is_stale,
        "pages_read": read.get("pages", 0),
        "rejected": [{"page": pk} for pk in read.get("rejected", ())],
        "cells": [_cell(site, field, notes) for field in fields],
        "last_run": last and _last_run(last),
    }


def _state(site: Site, by_runs: str, job: Job | None) -> State:
    draft = site.draft
    holds = {
        State.FAILED: job and job.state == JobState.FAILED,
        State.DRIFTED: by_runs == Verdict.DRIFTED,
        State.NO_PAGES: not site.page_count,
        State.NOT_LEARNT: not draft,
        State.UNLABELLED: draft and not draft.labels,
        State.PROPOSED: site.proposed,
        State.UNPUBLISHED: site.known.get(STANDING) != "published",
        State.NOT_RUN: by_runs in ("not_run", "failed") or health.is_behind(site.page_set),
        State.ATTENTION: by_runs == Verdict.ATTENTION,
    }
    return next((state for state, it_does in holds.items() if it_does), State.READY)


def _cell(site: Site, field: Field, notes: Mapping[str, Proposal]) -> dict[str, Any]:
    draft = site.draft
    found = site.known.get(CELLS, {}).get("by_field", {}).get(field.key)
    blank = {
        "records": 0,
        "filled": 0,
        "doubt": "",
        "doubted_record": None,
        "unread": "",
        "samples": [],
        "others": [],
    }
    note = notes.get(field.key)
    cell = {**blank, **(found or {}), "field": field.name, "reason": note.reason if note else ""}
    cell["is_proposed"] = field.name in site.proposed
    if draft is None or not site.page_count or (found is None and CELLS in site.stale):
        return {**cell, "state": CellState.UNKNOWN}
    if cell["doubt"]:
        state = CellState.DOUBTED
    elif cell["filled"]:
        cell["reason"] *= cell["is_proposed"]  # A constant fills a field that has no place.
        state = CellState.FILLED if cell["filled"] == cell["records"] else CellState.SOME
    else:
        is_meant = proposing.is_left_empty(draft, field.key)
        state = CellState.LEFT_EMPTY if is_meant else CellState.NOT_FOUND
    return {**cell, "state": state}


def _last_run(run: Run) -> dict[str, Any]:
    compared = run.intake.comparison if hasattr(run, "intake") else None
    # In a site's first comparison every record is new, which is no news.
    has_news = compared and compared.finished_at and compared.number > 1
    return {
        "id": run.pk,
        "number": run.number,
        "finished_at": run.finished_at,
        "verdict": Check.of(run).verdict,
        "record_count": run.record_count,
        "rejected": run.rejected,
        "doubts": sum(run.doubts.values()),
        "changes": compared if has_news else None,
    }
