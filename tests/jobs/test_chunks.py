from datetime import UTC, datetime

import pytest
from django.db.models import TextChoices

from studio.engine import StudioError
from studio.jobs import recovery, services, workers
from studio.jobs.chunks import run_in_chunks
from studio.jobs.models import Chunk, Job

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)

pytestmark = pytest.mark.stack


class Kind(TextChoices):
    COUNT = "count", "Counting"


class Killed(BaseException):
    pass


@pytest.fixture
def start(page_set, owner):
    return lambda **options: services.start(
        Kind.COUNT, page_set.project_id, page_set.pk, owner, {}, **options
    )


@pytest.fixture
def job(start):
    return start(exclusive=False)


def deliver(job, before_saving=lambda chunk: None, parts=("ab", "cd", "e")):
    """Work that saves a page set for each letter. Returns all the letters saved so far."""

    def work(chunk):
        before_saving(chunk)
        with chunk.completing():
            for letter in chunk.items:
                job.project.page_sets.create(name=letter)

    def finish(attempt):
        with attempt.succeeding(f"Counted {attempt.job.items_done}"):
            pass

    run_in_chunks(job.pk, lambda attempt: parts, work, finish, "letters")
    job.refresh_from_db()
    return "".join(sorted(page_set.name for page_set in job.project.page_sets.all()[1:]))


def lose_workers():
    Chunk.objects.exclude(seen_at=None).update(seen_at=LONG_AGO)
    recovery.recover()


def die_in_the_second(chunk):
    if chunk.number == 1:
        raise Killed


def test_each_chunk_is_saved_once_however_often_the_job_is_delivered(job):
    messages = []
    assert deliver(job, lambda chunk: messages.append(chunk.job.message)) == "abcde"
    assert messages == ["0 of 5 letters", "2 of 5 letters", "4 of 5 letters"]
    assert deliver(job) == "abcde"
    assert (job.state, job.message) == ("succeeded", "Counted 5")


def test_a_job_with_nothing_to_do_finishes(job):
    deliver(job, parts=[])
    assert job.message == "Counted 0"


def test_every_free_slot_is_called_to_help(job, take_messages):
    workers.check_in("one", slots=2)
    workers.check_in("two", slots=8)
    deliver(job)
    assert take_messages() == [job.pk] * 2


def test_a_long_job_gives_way_after_each_chunk_and_blocks_no_other(job, start, take_messages):
    short = start()
    assert (deliver(job), take_messages()) == ("ab", [job.pk])
    services.cancel(short)
    assert (deliver(job), take_messages()) == ("abcde", [])


def test_a_lost_chunk_is_done_by_another_worker(job):
    with pytest.raises(Killed):
        deliver(job, die_in_the_second)
    assert (deliver(job), job.state) == ("abe", "running")
    lose_workers()
    assert (deliver(job), job.state) == ("abcde", "succeeded")


def test_a_worker_that_was_given_up_on_doubles_nothing(job):
    def stall(chunk):
        lose_workers()
        Job.objects.update(seen_at=LONG_AGO)
        recovery.recover()
        with pytest.raises(Killed):
            deliver(job, die_in_the_second)

    assert deliver(job, lambda chunk: chunk.number or stall(chunk)) == "abe"
    assert job.items_done == 3


def test_a_chunk_that_keeps_killing_its_worker_fails_the_job(job):
    for _ in range(recovery.MAX_ATTEMPTS):
        with pytest.raises(Killed):
            deliver(job, die_in_the_second)
        lose_workers()
    assert (deliver(job), job.state, Chunk.objects.count()) == ("ab", "failed", 0)
    assert "The worker stopped 3 times" in job.error


def test_cancelling_keeps_only_the_chunks_that_were_complete(job):
    assert deliver(job, lambda chunk: chunk.number and services.cancel(job)) == "ab"
    assert job.state == "cancelled"


def test_a_chunk_that_fails_ends_the_job_with_its_reason(job):
    def refuse(chunk):
        raise StudioError("No letters today.")

    assert (deliver(job, refuse), job.state, job.error) == ("", "failed", "No letters today.")


def test_a_lost_message_is_sent_again_only_when_a_worker_is_idle(job, take_messages):
    Job.objects.update(seen_at=LONG_AGO)
    recovery.recover()
    assert take_messages() == []
    workers.check_in("one", slots=1)
    recovery.recover()
    assert take_messages() == [job.pk]
