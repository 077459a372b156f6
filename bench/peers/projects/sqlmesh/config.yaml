gateways:
  local:
    connection:
      type: duckdb
      database: warehouse.duckdb
      connector_config: { memory_limit: 6GB }
default_gateway: local
model_defaults: { dialect: duckdb, start: 2024-01-01, cron: "@daily" }
disable_anonymized_analytics: true
