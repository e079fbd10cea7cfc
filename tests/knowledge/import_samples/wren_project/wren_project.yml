schema_version: 5
name: bikes
catalog: wren
schema: public
data_source: duckdb
