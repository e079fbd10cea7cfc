"""Generated requests get no 500, and every response is as the OpenAPI document says."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]
SQL = "SELECT genre, COUNT(*) AS books FROM books GROUP BY genre"
SHORT = settings(
    max_examples=5,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
def test_generated_requests(site, server, mode):
    server.replies = [SQL]
    chat = site.post("/conversations")["id"]
    site.post(f"/conversations/{chat}/ask", question="How many books are there by genre?")
    board = site.post("/dashboards", tile={"sql": SQL, "title": "Genres"})["id"]
    schema = schemathesis.openapi.from_dict(site.get("/openapi.json"))
    answered = set()

    def send(case):
        valid = mode == schemathesis.GenerationMode.POSITIVE
        if valid:  # made-up ids would all end in 404
            (case.query or {}).pop("source", None)
            if case.path_parameters and case.method != "DELETE":
                case.path_parameters["id"] = board if "dashboards" in case.path else chat
        response = case.call(base_url=site.url, headers=site.headers)
        case.validate_response(response, checks=CHECKS)
        answered.add(response.status_code)

    for operation in (each.ok() for each in schema.get_all_operations()):
        if operation.path.endswith(("/health", "/uploads")) and operation.method == "get":
            send(operation.Case())  # they take nothing that could vary
        else:
            SHORT(given(case=operation.as_strategy(generation_mode=mode))(lambda case: send(case)))()
    assert answered >= ({200, 201} if mode == schemathesis.GenerationMode.POSITIVE else {401, 422})
