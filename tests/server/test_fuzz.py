"""Schemathesis, from the OpenAPI document. A higher CINGULUM_TEST_EXAMPLES also adds requests that break it."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance
from server.owners import UNLIMITED, Api, plant
from serving import Served, bearer

from cingulum.api import wire

QUICK = 3
EXAMPLES = int(os.environ.get("CINGULUM_TEST_EXAMPLES", QUICK))


@pytest.mark.slow
def test_no_request_makes_the_server_fail(tmp_path, embedder):
    with Served(tmp_path / "server", embedder, UNLIMITED) as served:
        ada, token, api = plant(served, "ada", "quokkaberg"), served.token("ada", "admin"), Api(served)
        document = served.http.get("/openapi.json").json()
        for operation in api.operations.values():  # A made-up owner or actor would be turned away at the door.
            operation["parameters"] = [each for each in operation["parameters"] if "$ref" not in each]
        document["paths"] |= {wire.PREFIX + call: {"post": each} for call, each in api.operations.items()}
        schema, statuses = schemathesis.openapi.from_dict(document), []
        for result in schema.get_all_operations():
            operation = result.ok()
            call = operation.path.removeprefix(wire.PREFIX)
            has_arguments = call in api.operations and api.schema(call)["properties"]
            modes = [GenerationMode.POSITIVE, *[GenerationMode.NEGATIVE] * (EXAMPLES > QUICK and bool(has_arguments))]
            for mode in modes:
                try_out(
                    operation.as_strategy(mode),
                    served,
                    token,
                    api.arguments(call, ada) if call in api.operations else {},
                    statuses,
                )
        assert statuses.count(200) > len(api.operations)


def try_out(cases, served, token, sound, statuses):
    @seed(8)
    @settings(
        max_examples=EXAMPLES,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    @given(cases)
    def send(case):
        # A made-up id ends at the look-up, so the same case is sent with real ones too.
        for body in [case.body, *([case.body | sound] if sound and isinstance(case.body, dict) else [])]:
            case.body = body
            response = case.call(base_url=served.url, headers=bearer(token))
            case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])
            statuses.append(response.status_code)

    send()
