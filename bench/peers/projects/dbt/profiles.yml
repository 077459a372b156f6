scans:
  target: bench
  outputs:
    bench:
      type: duckdb
      path: warehouse.duckdb
      threads: 2
      settings: { memory_limit: 6GB }
