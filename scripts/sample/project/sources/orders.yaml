key: [id]
version: updated_at
history: true
max_rejects: 1
columns:
  id: integer
  store: text
  phone: { type: text, personal: hash }
  status: { type: text, map: status }
  amount: { type: "decimal(18,2)", required: true }
  ordered_at: timestamp
  updated_at: timestamp
checks:
  - { name: store_is_known, severity: warn, references: { columns: store, table: dwd.stores } }
