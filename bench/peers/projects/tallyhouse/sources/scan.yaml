key: [waybill_no, site_id, kind, scanned_at]
columns:
  waybill_no: text
  site_id: text
  kind: text
  scanned_at: timestamp
  worker_id: text
  weight_kg: decimal(8,3)
checks:
  - { name: site_is_known, references: { columns: site_id, table: dwd.site } }
  - { name: weight_is_positive, expect: weight_kg > 0 }
