"""Functions and table names that do more than read the database.

These are lists of what is refused, by family. A list of what is allowed would turn away honest analysis, and
would make a model's invented function a refusal and not an error that it can mend.
"""

import re

from sqlglot import exp
from sqlglot.tokens import Token, TokenType

_EVERYWHERE = r"nextval setval sleep pg_sleep\w* load_extension load_file readfile writefile sys_(exec|eval)"
_FAMILIES = {
    "sqlite": r"""edit fts3_tokenizer fsdir zipfile sqlar_\w+ eval sha3_query optimize sqlite_(log|dbpage)
        pragma_(optimize|wal_checkpoint|incremental_vacuum)""",
    "duckdb": r"""read_\w+ \w+_scan(_\w+)? scan_\w+ parquet_\w+ sniff_csv st_read\w* (iceberg|delta|ducklake)_\w+
        query query_table json_execute_serialized_sql (postgres|mysql|sqlite|odbc)_\w+ (force_)?checkpoint
        (enable|disable)_\w+ truncate_duckdb_logs write_log setseed sleep_ms getenv dbgen dsdgen sqlsmith fuzzyduck
        load_aws_credentials which_secret duckdb_secrets (start|stop)_ui(_server)? http_\w+ quack_\w+ copy_dir""",
    "postgres": r"""set_config setseed dblink\w* postgres_fdw_\w+ http(_(get|post|put|patch|delete|head|set_curlopt))?
        lo_(import|export|creat|create|unlink|open|close|put|get|from_bytea|truncate|lseek|tell)(64)? loread lowrite
        (query|cursor|table|schema|database)_to_xml\w* ts_stat ts_rewrite crosstab\d? connectby xpath_table
        txid_current pg_current_xact_id brin_(de)?summarize_\w+ gin_clean_pending_list heap_force_\w+ get_raw_page
        pg_(read|ls|file|logdir|advisory|try_advisory|terminate|cancel|reload|rotate|switch|create|drop|copy)_\w+
        pg_(backup|start|stop|logical|replication|wal_replay|xlog_replay|export|import|log|truncate|restore|clear)_\w+
        pg_(notify|promote|prewarm|nextoid|stat_file|current_logfile|background_launch|extension_config_dump)
        pg_stat_\w*(reset|clear|flush)\w* pg_sync_\w+ pg_show_all_file_settings pg_hba_file_rules autoprewarm_\w+
        binary_upgrade_\w+ schedule(_in_database)? unschedule table_import_from_s3 query_export_to_s3""",
    "mysql": r"""get_lock release_(lock|all_locks) benchmark last_insert_id (master|source)_(pos|gtid)_wait
        wait_(for|until)_\w+ service_\w+_locks (version_tokens|group_replication|keyring|audit_log|spider)_\w+
        asynchronous_connection_\w+ sys_(get|set) des_(en|de)crypt lambda_a?sync""",
    "trino": r"query raw_query native_query procedure",
    "tsql": r"""open(rowset|query|datasource|xml) (xp|sp)_\w+ fn_(dblog|dump_dblog|trace_gettable|get_audit_file\w*)
        fn_xe_\w+ dm_os_(file_exists|enumerate_\w+) ai_generate_\w+""",
    # The first two read a table that is named in a string, or an earlier query's rows, past what is hidden.
    "snowflake": r"""identifier result_scan system\$\w+ to_query getnextval get_ddl get_presigned_url infer_schema
        build_(scoped|stage)_file_url directory execute_ai_evaluation""",
    "bigquery": r"external_(query|object_transform) get_access_url fetch_metadata",
    "clickhouse": r"""file(cluster)? url(cluster)? (s3|hdfs|iceberg|deltalake|hudi|paimon|azureblobstorage)\w* gcs oss
        cosn remote(secure)? cluster(allreplicas)? jdbc odbc mysql postgresql sqlite mongodb redis hive ytsaurus
        arrowflight executable sleepeachrow catboostevaluate generateserialid merge mergetree\w+ loop dictionary
        eval""",
}
_FAMILIES["redshift"] = rf"{_FAMILIES['postgres']} change_(query|session|user)_priority reboot_cluster"
_OTHERS = r"(dbms|utl)_\w+ remote\w* reflect java_method"


def _any_of(*families: str) -> re.Pattern[str]:
    return re.compile("|".join(" ".join((_EVERYWHERE, *families)).split()), re.I)


_UNSAFE = {dialect: _any_of(family) for dialect, family in _FAMILIES.items()}
_UNSAFE_ANYWHERE = _any_of(*_FAMILIES.values(), _OTHERS)
_CALL_WITHOUT_BRACKETS = ("postgres", "redshift", "oracle", "snowflake")  # as in `counter.nextval`
_PLAIN_WORD = re.compile(r"(?!nextval|setseed|dblink|unschedule)[a-z]+", re.I)  # `t.schedule` is a column
# These read files only after FROM. Elsewhere they are an operator and an aggregate.
_DUCKDB_READERS = ("glob", "histogram", "histogram_values")
_FILE = re.compile(r"://|\.(csv|tsv|parquet|(nd|geo)?jsonl?|xlsx|avro|arrow|gz|zst|(duck|d)?db|sqlite3?)(\?.*)?$", re.I)


def side_effect(sql: str, tokens: list[Token], tree: exp.Expr, dialect: str) -> str | None:
    """The first thing in the query that does more than read, in words."""
    unsafe = _UNSAFE.get(dialect, _UNSAFE_ANYWHERE)
    # Calls are found among the tokens: sqlglot renames some functions, and takes `(value).function` for a field.
    for index, token in enumerate(tokens):
        called = index + 1 < len(tokens) and tokens[index + 1].token_type == TokenType.L_PAREN
        dotted = index > 0 and tokens[index - 1].token_type == TokenType.DOT
        attribute = dotted and dialect in _CALL_WITHOUT_BRACKETS and not _PLAIN_WORD.fullmatch(token.text)
        if (called or attribute) and unsafe.fullmatch(token.text) and not _names_table(tree, token, called):
            return f"The function {token.text}"
        if token.token_type == TokenType.COLON_EQ and dialect == "mysql":
            return "Setting a variable"
        if token.token_type == TokenType.DARROW and dialect == "snowflake":
            return "Chaining statements with ->>"
    if dialect == "snowflake":
        return _stage_read(tree)
    if dialect == "clickhouse" and any(query.args.get("settings") for query in tree.find_all(exp.Query)):
        return "SETTINGS"  # they could lift the session's limits, or cut a result short in silence
    return _file_read(sql, tree) if dialect == "duckdb" else None


def _stage_read(tree: exp.Expr) -> str | None:
    """Snowflake reads files after `FROM @stage`, and a table that a string names after `FROM TABLE('name')`."""
    for node in tree.find_all(exp.Table, exp.TableFromRows):
        if isinstance(node.this, exp.Var | exp.Literal | exp.Parameter | exp.RawString):
            return f"Reading from {node.this.sql('snowflake')}"
    return None


def _names_table(tree: exp.Expr, token: Token, called: bool) -> bool:
    """As in `WITH sleep (hours) AS` and `pg_catalog.pg_replication_slots`."""
    holders = tree.find_all(exp.TableAlias if called else exp.Table)
    return any(holder.this and holder.this.meta.get("start") == token.start for holder in holders)


def _file_read(sql: str, tree: exp.Expr) -> str | None:
    for node in tree.find_all(exp.Table, exp.Lateral, exp.Summarize, exp.Describe):
        source = node.this.expression if isinstance(node.this, exp.Dot) else node.this
        if isinstance(source, exp.Func):
            name = source.name if isinstance(source, exp.Anonymous) else source.key
            if name.lower() in _DUCKDB_READERS:
                return f"The table function {name}"
        elif isinstance(source, exp.Identifier | exp.Literal):
            name = ".".join(part.name for part in node.parts) if isinstance(node, exp.Table) else source.name
            as_text = sql[source.meta.get("start", 0)] == "'"
            if _FILE.search(name) or (as_text and re.search(r"[./\\*]", name)):
                return f"Reading the file {name}"
    return None
