"""Runs in MetricFlow's own environment. For each request on standard input, it prints the seconds and the SQL."""

import json
import sys
import time
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

from metricflow.engine.metricflow_engine import MetricFlowEngine, MetricFlowQueryRequest
from metricflow.protocols.sql_client import SqlEngine
from metricflow.sql.render.duckdb_renderer import DuckDbSqlPlanRenderer
from metricflow_semantic_interfaces.parsing.dir_to_model import parse_yaml_file_paths_to_semantic_manifest
from metricflow_semantics.model.semantic_manifest_lookup import SemanticManifestLookup

manifest = parse_yaml_file_paths_to_semantic_manifest([str(Path(__file__).with_name("metricflow.yaml"))])
client = SimpleNamespace(sql_engine_type=SqlEngine.DUCKDB, sql_plan_renderer=DuckDbSqlPlanRenderer())
engine = MetricFlowEngine(SemanticManifestLookup(manifest.semantic_manifest), client)
for line in sys.stdin:
    parts = json.loads(line)
    parts |= {name: datetime.fromisoformat(day) for name, day in parts.items() if name.startswith("time_")}
    started = time.perf_counter()
    sql = engine.explain(MetricFlowQueryRequest.create(**parts)).sql_statement.sql
    print(json.dumps([time.perf_counter() - started, sql]), flush=True)
