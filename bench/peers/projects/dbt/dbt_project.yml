name: scans
profile: scans
flags:
  send_anonymous_usage_stats: false
models:
  scans:
    +materialized: table
