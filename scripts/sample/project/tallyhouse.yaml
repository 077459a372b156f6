name: sample
holidays: none
server: { clock_every: never }
schedules:
  nightly: { cron: 0 2 1 1 * }
policies:
  stores: { dimension: store, table: dwd.stores, user: manager, value: store }
