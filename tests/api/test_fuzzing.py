"""Schemathesis makes valid and invalid requests from the schema. None may be a server error."""

import os

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, connection, transaction
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.furnishing import add_arrival, ids_in

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "2"))
# The two runs of this test share the work: each database gets requests of its own.
SEEDS = {"sqlite": 1, "postgresql": 2}

pytestmark = pytest.mark.stack


def test_no_request_is_a_server_error(api, owner, furnished, request):
    owner.is_superuser = True
    owner.save()
    add_arrival(furnished)
    ids = ids_in(furnished)
    headers = {"Authorization": f"Bearer {api.post('tokens/', name='fuzzing')['token']}"}
    # The test's transaction must stay open. Any later use of `api` would connect these again.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
        request.addfinalizer(lambda signal=signal: signal.connect(close_old_connections))
    schema = schemathesis.openapi.from_wsgi(
        "/api/v1/schema/?format=json", get_wsgi_application(), headers=headers
    )
    errors, answered = {}, set()

    def fuzz(operation):
        target = ids.get(operation.path.split("/")[3])
        strategies = [operation.as_strategy(generation_mode=GenerationMode.POSITIVE)]
        if operation.body or operation.query:
            strategies.append(operation.as_strategy(generation_mode=GenerationMode.NEGATIVE))

        @seed(SEEDS[connection.vendor])
        @settings(
            max_examples=EXAMPLES * len(strategies) if len(strategies) > 1 else 1,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(st.one_of(strategies))
        def send(case):
            if "id" in case.path_parameters:
                case.path_parameters["id"] = target
            with transaction.atomic():
                status = case.call(headers=headers).status_code
                transaction.set_rollback(True)
            if status >= 500:
                errors[operation.label] = (case.query, case.body)
            elif status < 300:
                answered.add(operation.label)

        send()

    for operation in schema.get_all_operations():
        fuzz(operation.ok())
    assert errors == {}
    assert len(answered) > 80
