"""BigQuery's REST API in place of its client's HTTP session. It runs queries on DuckDB, and records what is billed."""

import json
import re
import threading
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

import requests
import sqlalchemy
import sqlglot
from google.auth.credentials import AnonymousCredentials
from google.cloud import bigquery

_TYPES = {
    "INTEGER|HUGEINT|BIGINT": "INTEGER",
    "DOUBLE": "FLOAT",
    "DECIMAL": "NUMERIC",
    "TIMESTAMP": "TIMESTAMP",
    "DATE": "DATE",
    "BOOLEAN": "BOOLEAN",
}


class RecordedBigQuery:
    is_mtls = False

    def __init__(self, duck, rows=10**9):
        """Each table claims to have so many `rows`."""
        self._duck, self._rows, self._jobs = duck, rows, {}
        self.billed = []  # the configuration of each job that was not a dry run
        self.previews = 0
        self.failure = None  # the reason with which jobs fail
        self.forbids_previews = self.hangs = False
        self.cancelled = threading.Event()

    def engine(self, **defaults):
        client = bigquery.Client(
            "farm",
            AnonymousCredentials(),
            self,
            default_query_job_config=bigquery.QueryJobConfig(default_dataset="farm.main", **defaults),
            client_options={"api_endpoint": "http://127.0.0.1:9"},
        )
        options = {"client": client, "prefer_bqstorage_client": False}
        return sqlalchemy.create_engine("bigquery://farm/main?user_supplied_client=true", connect_args=options)

    def request(self, method, url, data=None, **_):
        parts = urlsplit(url)
        path = parts.path.split("/projects/farm/")[1].split("/")
        body = self._answer(path, parse_qs(parts.query), json.loads(data) if data else None)
        response = requests.Response()
        response.status_code = body.get("error", {}).get("code", 200)
        response._content, response.request = json.dumps(body).encode(), requests.Request(method, url).prepare()
        return response

    def _answer(self, path, options, sent):
        match path:
            case ["datasets"]:
                names = self._run("SELECT DISTINCT table_schema FROM information_schema.tables")[1]
                return {"datasets": [{"datasetReference": _reference(name)} for (name,) in names]}
            case ["datasets", dataset, "tables"]:
                names = self._run(f"SELECT table_name FROM information_schema.tables WHERE table_schema = '{dataset}'")
                return {"tables": [{"tableReference": _reference(dataset, name)} for (name,) in names[1]]}
            case ["datasets", dataset, "tables", name]:
                is_view = self._run(f"FROM duckdb_views() WHERE view_name = '{name}'")[1]
                facts = {"type": "VIEW" if is_view else "TABLE", "numRows": self._rows}
                return {"tableReference": _reference(dataset, name), **facts, **self._page(f"FROM {dataset}.{name}")}
            case ["datasets", dataset, "tables", name, "data"]:
                if self.forbids_previews:
                    return {"error": {"code": 403, "message": "Denied", "errors": [{"reason": "accessDenied"}]}}
                self.previews += 1
                columns, count = options["selectedFields"][0], options["maxResults"][0]
                return self._page(f"SELECT {columns} FROM {dataset}.{name} LIMIT {count}")
            case ["jobs"]:
                return self._start(sent)
            case ["jobs", job, "cancel"]:
                self.cancelled.set()
                return {"job": self._jobs[job][0]}
            case ["jobs", job]:
                return self._jobs[job][0]
            case ["queries", job]:
                if self.hangs:
                    self.cancelled.wait(9)
                return {"jobComplete": True, "jobReference": self._jobs[job][0]["jobReference"], **self._jobs[job][1]}

    def _start(self, job):
        tree = sqlglot.parse_one(job["configuration"]["query"]["query"], read="bigquery")
        job |= {"status": {"state": "DONE"}, "statistics": {"query": {"statementType": tree.key.upper()}}}
        if job["configuration"].get("dryRun"):
            return job
        self.billed.append(job["configuration"])
        for sample in list(tree.find_all(sqlglot.exp.TableSample)):
            sample.pop()
        if self.failure:
            job["status"]["errorResult"] = {"reason": self.failure, "message": "It failed."}
            job["status"]["errors"] = [job["status"]["errorResult"]]
        self._jobs[job["jobReference"]["jobId"]] = job, self._page(tree.sql("duckdb"))
        return job

    def _run(self, sql):
        result = self._duck.cursor().execute("SET TimeZone = 'UTC'").execute(sql)
        return result.description, result.fetchall()

    def _page(self, sql):
        columns, rows = self._run(sql)
        fields = [{"name": name, "type": _type(str(declared))} for name, declared, *_ in columns]
        cells = [{"f": [{"v": _cell(value)} for value in row]} for row in rows]
        return {"schema": {"fields": fields}, "rows": cells, "totalRows": len(rows)}


def _reference(dataset, table=None):
    return {"projectId": "farm", "datasetId": dataset, "tableId": table}


def _type(declared):
    return next((name for pattern, name in _TYPES.items() if re.match(pattern, declared)), "STRING")


def _cell(value):
    if isinstance(value, datetime):
        return str(int(value.replace(tzinfo=UTC).timestamp() * 10**6))
    return None if value is None else str(value)
