"""A stored function or a macro can read any table, so while something is hidden only built-in ones may run."""

import re
from collections.abc import Collection
from itertools import pairwise

from sqlglot import Dialect, Token, TokenType, exp

from sqlagent.core.errors import QueryError


def _any_of(names: str) -> re.Pattern[str]:
    return re.compile("|".join(names.split()), re.I)


# These make rows from their arguments alone.
_ROW_MAKERS = _any_of(
    r"""unnest explode (exploding)?generate_?(series|subscripts) range sequence json_?table xml_?table
    jsonb?_(each|tree|array_elements|object_keys|to_record|to_recordset|path_query)(_text)?
    regexp_(matches|split_to_table) string_to_table"""
)
# Built into an engine, though sqlglot has no node for them. Whole names only: a prefix would let a user's own in.
_BUILT_IN = _any_of(
    r"""age now date time datetime julianday unixepoch strftime strptime try_strptime timediff timezone isfinite
    (clock|statement|transaction)_timestamp make_(date|time|timestamptz?|interval) justify_(days|hours|interval)
    date_?(part|sub|add|diff|trunc|format|parse) (add|sub)(date|time) makedate maketime period_(add|diff) sysdate
    (from|to)_(days|seconds|unixtime|iso8601|iso8601_date|iso8601_timestamp|base|base64|hex|utf8) unix_timestamp
    to_(years|months|weeks|hours|minutes|timestamp|date|char|number) time_(to_sec|format|bucket) sec_to_time
    timestamp(add|diff)? weekday weekofyear yearweek isodow isoyear (day|month)name (micro|milli)second century decade
    epoch(_ms|_us|_ns)? last_day_of_month (day|year)_of_(week|month|year) dow doy yow (at|with)_timezone
    (format|parse)_datetime utc_(date|time|timestamp) today total printf format typeof pg_typeof iif ifnull likely
    unlikely quote quote_(ident|literal|nullable) unicode hex unhex bin oct conv char instr mid elt field find_in_set
    count_star strcmp btrim (octet|char|character)_length strlen ord lcase ucase starts_with ends_with
    prefix suffix substringutf8 tostring todatetime
    strip_accents unaccent similarity hamming(_distance)? jaccard jaro_similarity translate glob like isnull
    regexp_(match|matches|split_to_array|extract|extract_all|substr|instr|count|like|split|position) string_to_array
    to_tsvector (plain|phrase|websearch_)?to_tsquery ts_rank(_cd)? mod div gcd lcm trunc truncate scale log1p even
    fdiv fmod round_even isinf is_(nan|finite) num_(non)?nulls crc32 hash width_bucket every std mad mean product fsum
    favg entropy geomean geometric_mean histogram arbitrary arg_?(min|max) quantile_(cont|disc) approx_percentile
    bit_(and|or|xor|count) row try element_at cardinality zip zip_with transform reduce filter slice contains
    (any|all|none)_match map(_agg|_keys|_values|_entries|_filter|_from_entries)? multimap_agg struct_(pack|extract)
    (row|array)_to_json to_jsonb? json jsonb
    jsonb?_(build_)?(object|array) jsonb?_(group_(array|object)|(object_?|array)?agg|array_(length|contains|get))
    jsonb?_(type|typeof|valid|quote|unquote|pretty|keys|length|size|value|query|contains|strip_nulls|set|insert|remove)
    jsonb?_(replace|patch|parse|format|search|extract(_path)?(_text|_string|_scalar)?|path_(exists|query_(first|array)))
    (array|list)_(agg|aggregate|append|prepend|cat|concat|contains|distinct|extract|filter|has|has_all|has_any|join)
    (array|list)_(length|lower|upper|max|min|sum|avg|position|positions|reduce|remove|replace|reverse|slice|sort)
    (array|list)_(to_string|transform|unique|union|intersect|except|value|zip|dims|ndims|fill) any all some array"""
)


def require_built_in(tree: exp.Expr, dialect: str) -> None:
    known = Dialect.get_or_raise(dialect).parser_class.FUNCTIONS
    for call in tree.find_all(exp.Func):
        unknown = isinstance(call, exp.Anonymous | exp.AnonymousAggFunc)
        name, parent = call.name if unknown else call.key, call.parent
        dotted = isinstance(parent, exp.Dot) and call.arg_key == "expression"
        holder = parent if dotted and parent else call
        if isinstance(holder.parent, exp.Table | exp.Lateral) and holder.arg_key == "this":
            allowed = bool(_ROW_MAKERS.fullmatch(name)) and holder.parent.text("db") in ("", "pg_catalog")
        else:
            allowed = not unknown or name.upper() in known or any(n.fullmatch(name) for n in (_BUILT_IN, _ROW_MAKERS))
        # In DuckDB `name.upper()` is `upper(name)`. Elsewhere the first part is a schema.
        foreign = dotted and parent and dialect != "duckdb" and parent.this.name != "pg_catalog"
        if foreign or not allowed:
            raise _not_available(name)


def refuse_stored(tokens: list[Token], stored: Collection[str]) -> None:
    """A stored function may have a name that is built into another engine, such as `total`."""
    for token, after in pairwise(tokens):
        if after.token_type == TokenType.L_PAREN and token.text.lower() in stored:
            raise _not_available(token.text)


def _not_available(name: str) -> QueryError:
    return QueryError(f"The function {name.lower()} is not available here. Use a common built-in function.")
