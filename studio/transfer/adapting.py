"""What must change in a row as it joins another studio, apart from the ids of its relations."""

import json
from collections.abc import Mapping
from typing import Any
from uuid import uuid4

from django.db.models import Model
from django.utils import timezone

from studio.annotations.models import Opinion, Records
from studio.changes.models import Comparison, Entry, Key
from studio.changes.records import Record
from studio.engine import Extractor
from studio.engine.extract import load_template
from studio.extractors import kinds
from studio.extractors.history import FIELD_STATE, SETTINGS
from studio.extractors.models import Labelling, OlderDesigns, ProjectKind, Step, Template
from studio.formats.naming import page_order
from studio.jobs.models import UNFINISHED, Job, JobState
from studio.net import normalise
from studio.pagesets.models import Page, Upload, UploadState
from studio.projects.models import Field, Project, SiteField
from studio.repair.models import Proposal as Repair
from studio.runs.models import Version
from studio.schedules import timing
from studio.schedules.models import Destination, Schedule
from studio.schedules.serializers import check_imported
from studio.sources.models import Source


class FieldKeys:
    """The key that each of the archive's fields has here."""

    def __init__(self, project: Project, ids: Mapping[Any, Any]) -> None:
        self._project, self._ids = project, ids
        self._deleted: dict[str, str] = {}

    def __call__(self, key: str) -> str:
        if int(key) in self._ids:
            return str(self._ids[int(key)])
        if key not in self._deleted:
            # Redo can bring a deleted field back under its key, so it gets one that no other will.
            spare = self._project.fields.create(name=uuid4().hex, position=0)
            self._deleted[key] = spare.key
            spare.delete()
        return self._deleted[key]

    def of(self, by_key: Mapping[str, Any]) -> dict[str, Any]:
        return {self(key): value for key, value in by_key.items()}


def adapt(row: Model, keys: FieldKeys) -> None:
    """Raises for a field, template or extractor that could not be used."""
    match row:
        case Field():
            row.to_engine()
        case SiteField():
            row.field.to_engine().on_site(row.settings)
        case Upload():
            row.state = UploadState.DONE
        case Page():
            row.sort_key = page_order(row.name)
        case Records():
            row.records = [keys.of(record) for record in row.records]
            row.anchors = [keys.of(record) for record in row.anchors]
            row.checked = [keys(key) for key in row.checked]
            if isinstance(row, Opinion):
                row.agreement = keys.of(row.agreement)
        case Template():
            load_template(json.loads(row.tree))
        case Labelling():
            row.labels, row.picks = keys.of(row.labels), keys.of(row.picks)
            if isinstance(row, Step):
                row.field_changes = {
                    key: [
                        state and {n: state[n] for n in FIELD_STATE if n in state}
                        for state in states
                    ]
                    for key, states in keys.of(row.field_changes).items()
                }
                changes = row.setting_changes.items()
                row.setting_changes = {
                    name: [str(old), str(new)] for name, (old, new) in changes if name in SETTINGS
                } | {
                    keys(key): [old and dict(old), new and dict(new)]
                    for key, (old, new) in changes
                    if key.isdecimal()
                }
        case Version() | OlderDesigns():
            Extractor.loads(row.file)
            if isinstance(row, Version) and row.whole:
                Extractor.loads(row.whole)
            row.field_names = keys.of(row.field_names)
        case Key():
            row.fields = list(map(keys, row.fields))
        case Comparison():
            row.fields = keys.of(row.fields)
        case Entry():
            record = Record.loads(row.data)
            record.cells, record.offered = keys.of(record.cells), keys.of(record.offered)
            record.doubted = list(map(keys, record.doubted))
            row.data, row.fields = record.dumps(), f" {' '.join(map(keys, row.fields.split()))} "
        case ProjectKind():
            kinds.to_engine(row)
            row.field_names = keys.of(row.field_names)
        case Repair():
            Extractor.loads(row.file)
        case Source():
            row.addresses = [normalise(str(address)) for address in row.addresses]
            row.header_names = [str(name) for name in row.header_names]
        case Schedule():
            row.cron = timing.read(row.when, row.time_zone).cron
        case Destination():
            row.is_paused, row.field_keys = True, [keys(key) for key in row.field_keys]
            check_imported(row)
        case Job() if row.state in UNFINISHED:
            row.state, row.message, row.finished_at = JobState.CANCELLED, "", timezone.now()
