"""Three members edit, import, rename, review, label and undo, in any order.

After each action the whole state is read from the database, and compared with what it was before.
"""

import csv
import io
from collections import Counter
from itertools import count

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from studio.annotations import history
from studio.annotations.models import Annotation, Assignment, Change, Opinion, Step
from studio.annotations.subjects import opinion_of
from studio.extractors.models import Draft

SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=8,
    stateful_step_count=25,
    suppress_health_check=list(HealthCheck),
)
EDITORS = st.sampled_from(["owner", "eve"])
MEMBERS = st.sampled_from(["ann", "eve", "owner"])
PAGES = st.integers(0, 1)
WAYS = st.lists(st.sampled_from(["undo", "undo", "redo"]), min_size=1, max_size=4)
ANY = st.integers(0, 99)
# A value for each of up to four fields. An empty one is left out.
ROWS = st.lists(st.lists(st.sampled_from(["a", "b", ""]), min_size=4, max_size=4), max_size=2)
WORK = ("records", "anchors", "checked", "state", "author")


def pick(items, number):
    return list(items)[number % len(items)]


def values_of(row):
    records = row["records"] if row else []
    return Counter((key, text) for record in records for key in record for text in record[key])


class Team(RuleBasedStateMachine):
    def __init__(self, members, page_set, groups, seen):
        super().__init__()
        self.members, self.page_set, self.groups, self.seen = members, page_set, groups, seen
        self.project, self.shop = page_set.project, f"page-sets/{page_set.pk}"
        self.pages = list(page_set.pages.all()[:2])
        self.savepoint = transaction.savepoint()
        self.names = (f"field {number}" for number in count())
        self.steps, self.agreements, self.deleted = {}, {}, set()
        # A screen that stays open knows the fields that it loaded, whatever becomes of them.
        self.loaded = [str(field.pk) for field in self.project.fields.all()]

    def work(self):
        found = {}
        for row in Annotation.objects.values("page", *WORK, "edited_by", "reviewer", "comment"):
            found[row["page"], "annotation"] = row
        for row in Opinion.objects.values("page", *WORK, "settled"):
            found[row["page"], row["author"]] = row
        for row in Assignment.objects.values("page", "user"):
            found[row["page"], "assignment"] = row
        return found

    def fields(self):
        return {str(row["id"]): row for row in self.project.fields.values()}

    def everything(self):
        draft = Draft.objects.values("labels", "row", "template", "page_set__address").get()
        return self.work(), self.fields(), draft

    def send(self, member, method, path, format="json", **body):
        """The answer, or None if it was refused, which must leave everything as it was."""
        before, client = self.everything(), self.members[member].client
        answer = getattr(client, method)(f"/api/v1/{path}", body, format=format)
        if answer.status_code >= 400:
            assert answer.status_code in (400, 403, 409), answer.content
            assert self.everything() == before
            return None
        return answer.json() if answer.content else {}

    def act(self, name, member, *request, **body):
        """An action is one step, whose undo and redo restore the whole state."""
        before, known = self.everything(), set(Step.objects.values_list("pk", flat=True))
        answer = self.send(member, *request, **body)
        after, made = self.everything(), Step.objects.exclude(pk__in=known)
        assert len(made) == (before != after)
        for key, row in after[0].items():
            if key in before[0] and "author" in row:
                assert row["author"] == before[0][key]["author"]
        for step in made:
            self.steps[step.pk] = before[0], after[0]
            for way, expected in [("undo", before), ("redo", after)]:
                self.members["eve"].post(f"annotation-steps/{step.pk}/{way}/")
                assert self.everything() == expected, way
            self.seen[name] += 1
            # The step before it on these pages is the likeliest to pass over this one.
            near = Step.objects.filter(changes__page__in=step.changes.values("page"))
            if earlier := near.filter(pk__lt=step.pk, changes__undone=False).order_by("pk").last():
                for way in ("undo", "redo"):
                    self.move(earlier.pk, way, "eve", f"annotation-steps/{earlier.pk}/{way}/")
        return answer

    def revision(self, page):
        return Annotation.objects.filter(page=page).values_list("revision", flat=True).first() or 0

    @rule(member=MEMBERS, page=PAGES, rows=ROWS, is_opinion=st.booleans(), checks=st.integers(1, 3))
    def confirm(self, member, page, rows, is_opinion, checks):
        self.edit(member, page, rows, is_opinion, checks, confirmed=True)

    @rule(member=MEMBERS, page=PAGES, rows=ROWS, is_opinion=st.booleans(), checks=st.integers(1, 3))
    def edit(self, member, page, rows, is_opinion, checks, confirmed=False):
        page, checked = self.pages[page].pk, self.loaded[:checks]
        records = [{k: [v] for k, v in zip(checked, row, strict=False) if v} for row in rows]
        body = {"records": records, "checked": checked, "by_id": True, "confirmed": confirmed}
        if is_opinion:
            saved = self.act("opinion", member, "put", f"pages/{page}/opinion/", **body)
        else:
            body["revision"] = self.revision(page)
            saved = self.act("edit", member, "put", f"pages/{page}/annotation/", **body)
            assert saved or not self.fields().keys() & checked
        if saved:
            names = {key: field["name"] for key, field in self.fields().items()}
            kept = ({names[key]: cell for key, cell in r.items() if key in names} for r in records)
            assert saved["records"] == [record for record in kept if record]

    @rule(member=MEMBERS, page=PAGES)
    def clear(self, member, page):
        page = self.pages[page].pk
        self.act(
            "clear", member, "delete", f"pages/{page}/annotation/?revision={self.revision(page)}"
        )

    @rule(
        member=EDITORS,
        rows=st.tuples(ROWS, ROWS),
        columns=st.integers(0, 3),
        adds=st.booleans(),
        keep=st.booleans(),
    )
    def import_a_sheet(self, member, rows, columns, adds, keep):
        fields = dict(list(self.fields().items())[:columns])
        header = [field["name"] for field in fields.values()] + [next(self.names)] * adds
        sheet = io.StringIO()
        csv.writer(sheet).writerow(["page", *header])
        for page, own in zip(self.pages, rows, strict=True):
            csv.writer(sheet).writerows([page.name, *row[: len(header)]] for row in own)

        def upload(**options):
            file = SimpleUploadedFile("sheet.csv", sheet.getvalue().encode())
            return {"format": "multipart", "file": file, "keep": keep, **options}

        request, before = (member, "post", f"{self.shop}/annotations/import/"), self.everything()
        preview = self.send(*request, **upload(preview=True))
        assert self.everything() == before
        if preview:
            report = self.act("import", *request, **upload(stamp=preview["stamp"]))
            assert report["pages"] == preview["pages"]
            for page, own in zip(self.pages, rows, strict=True):
                old, new = (each.get((page.pk, "annotation")) for each in (before[0], self.work()))
                lost = {key for key, _ in values_of(old) - values_of(new)} - self.deleted
                assert lost <= (set() if keep else fields.keys())
                assert old == new or any(any(row[: len(header)]) for row in own)

    @precondition(lambda self: Annotation.objects.exclude(state="started").exists())
    @rule(member=EDITORS, which=ANY, state=st.sampled_from(["approved", "returned"]))
    def review(self, member, which, state):
        stored = pick(Annotation.objects.exclude(state="started"), which)
        path = f"pages/{stored.page_id}/annotation/review/"
        self.act("review", member, "post", path, revision=stored.revision, state=state, comment="?")

    @precondition(lambda self: Opinion.objects.filter(settled=False, differences__gt=0).exists())
    @rule(member=EDITORS, which=ANY)
    def settle_for_the_second(self, member, which):
        opinion = pick(Opinion.objects.filter(settled=False, differences__gt=0), which)
        both = self.members[member].get(f"opinions/{opinion.pk}/")
        body = {name: both[name] for name in ("revision", "opinion_revision")}
        take = list(range(len(both["differences"])))
        self.act("settle", member, "post", f"opinions/{opinion.pk}/settle/", take=take, **body)
        work = self.work()
        second = values_of(work[opinion.page_id, opinion.author_id])
        lost = second - values_of(work[opinion.page_id, "annotation"])
        assert {key for key, _ in lost} <= self.deleted

    @rule(member=EDITORS, to=MEMBERS, page=PAGES, second_opinion=st.booleans())
    def assign(self, member, to, page, second_opinion):
        body = {"pages": [self.pages[page].pk], "second_opinion": second_opinion}
        user = self.project.memberships.get(user__username=to).user_id
        self.act("assign", member, "post", f"{self.shop}/assignments/", user=user, **body)

    @precondition(lambda self: len(self.fields()) > 1)
    @rule(member=EDITORS, which=ANY, deletes=st.sampled_from([False, False, False, True]))
    def rename_or_delete_a_field(self, member, which, deletes):
        key, before = pick(self.fields(), which), self.work()
        if deletes:
            self.members[member].delete(f"fields/{key}/")
            self.deleted.add(key)
        else:
            self.members[member].patch(f"fields/{key}/", name=next(self.names))
        assert self.work() == before
        self.seen["rename"] += 1

    @rule(member=EDITORS, group=ANY, which=ANY, change=st.sampled_from(["label", "rename"]))
    def change_the_draft(self, member, group, which, change):
        before, api, draft = self.everything(), self.members[member], f"{self.shop}/draft/"
        name, body = next(self.names), {"settings": {"address": f"https://{which}.example/"}}
        if change == "label":
            body["labels"] = {**api.get(draft)["labels"], name: [pick(self.groups, group)]}
        else:
            body["field_changes"] = {pick(self.fields().values(), which)["name"]: {"name": name}}
        api.patch(draft, **body)
        after = self.everything()
        for way, expected in [("undo", before), ("redo", after)]:
            api.post(f"{draft}{way}/")
            assert self.everything() == expected
        self.seen["label"] += 1

    @rule(member=EDITORS, way=st.sampled_from(["undo", "redo"]))
    def move_the_draft(self, member, way):
        before, fields = self.work(), self.fields()
        self.send(member, "post", f"{self.shop}/draft/{way}/")
        assert self.work() == before
        assert not (fields.keys() - self.fields().keys()) & self.used(before)

    def used(self, work):
        return {key for row in work.values() for key in row.get("checked", ())}

    @precondition(lambda self: self.steps)
    @rule(member=EDITORS, which=ANY, ways=WAYS)
    def move_anyones_steps(self, member, which, ways):
        """Of all steps, also those that later work stands on."""
        for number, way in enumerate(ways, which):
            step = pick(Step.objects.order_by("-pk"), number).pk
            self.move(step, way, member, f"annotation-steps/{step}/{way}/")

    @precondition(lambda self: self.steps)
    @rule(which=ANY, ways=WAYS)
    def move_own_steps(self, which, ways):
        change = pick(Change.objects.order_by("pk"), which)
        member, page = change.step.author, change.page
        kind = "opinion" if change.subject == opinion_of(member.pk) else "annotation"
        subject = change.subject if kind == "opinion" else kind
        for way in ways:
            step = history.next_own(page, subject, member, undoing=way == "undo")
            self.move(step and step.pk, way, member.username, f"pages/{page.pk}/{kind}/{way}/")

    def move(self, step, way, member, path):
        """It moves only what stands as the step left it, and so never passes over other work."""
        before = self.work()
        if self.send(member, "post", path) is not None:
            after = self.work()
            start, end = self.steps[step][:: -1 if way == "undo" else 1]
            moved = {key for key in before | after if before.get(key) != after.get(key)}
            assert moved
            for key in moved:
                assert (before.get(key), after.get(key)) == (start.get(key), end.get(key))
            self.seen[way] += 1

    @invariant()
    def a_field_is_gone_only_if_it_was_deleted(self):
        fields = self.fields().keys()
        assert not fields & self.deleted
        assert self.used(self.work()) <= fields | self.deleted

    @invariant()
    def agreement_is_measured_once(self):
        for each in Opinion.objects.exclude(agreement={}):
            first = each.compared_with_id, each.agreement
            earlier = self.agreements.get((each.page_id, each.author_id), first)
            assert earlier == first or earlier[0] != first[0]
            self.agreements[each.page_id, each.author_id] = first

    def teardown(self):
        try:
            for step in Step.objects.filter(changes__undone=False).distinct().order_by("-pk"):
                assert self.members["owner"].post(f"annotation-steps/{step.pk}/undo/")["kept"] == 0
            assert self.work() == {}
        finally:
            transaction.savepoint_rollback(self.savepoint)


def test_no_order_of_actions_loses_work(api, api_as, project, page_set, learnt_shop):
    members = {"owner": api, "eve": api_as("editor", "eve"), "ann": api_as("annotator", "ann")}
    for name in ("title", "year", "price"):
        api.post(f"projects/{project.pk}/fields/", name=name)
    groups, seen = [each["name"] for each in api.all(f"{learnt_shop}/groups/")], Counter()
    run_state_machine_as_test(lambda: Team(members, page_set, groups, seen), settings=SEEDED)
    kinds = {"edit", "opinion", "import", "review", "assign", "rename", "label", "undo", "redo"}
    assert kinds <= seen.keys()
