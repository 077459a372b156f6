"""python copy_orders.py URL BACKEND: merges the table of orders into DuckDB by its key."""

import os
import sys

os.environ["RUNTIME__DLTHUB_TELEMETRY"] = "false"

import dlt
from dlt.sources.sql_database import sql_table

url, backend = sys.argv[1:]
orders = sql_table(
    credentials=url.replace("mysql://", "mysql+pymysql://"),
    table="orders",
    backend=backend,
    backend_kwargs={"conn": url} if backend == "connectorx" else {},
    incremental=dlt.sources.incremental("updated_at"),
    write_disposition="merge",
    primary_key="id",
)
pipeline = dlt.pipeline(
    pipeline_name="orders",
    pipelines_dir="pipelines",
    destination=dlt.destinations.duckdb("warehouse.duckdb"),
    dataset_name="dwd",
)
pipeline.run(orders, loader_file_format="parquet")
