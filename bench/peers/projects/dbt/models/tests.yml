# The checks of the Tallyhouse project, one for one. A source's key is not among them.
models:
  - name: scan
    data_tests:
      - expect: { arguments: { condition: weight_kg > 0 } }
      - relationships: { arguments: { column_name: site_id, to: "ref('site')", field: site_id } }
  - name: waybill
    data_tests:
      - unique: { arguments: { column_name: waybill_no } }
      - expect: { arguments: { condition: signed_at > collected_at } }
  - name: site_hour
    data_tests:
      - unique_together: { arguments: { columns: "hour, site_id" } }
      - counts_rows_of: { arguments: { total: sum(scans), other: "{{ ref('scan') }}" } }
  - name: origin_day
    data_tests:
      - unique_together: { arguments: { columns: "day, origin_id" } }
      - counts_rows_of: { arguments: { total: sum(waybills), other: "{{ ref('waybill') }}" } }
  - name: province_day
    data_tests:
      - unique_together: { arguments: { columns: "day, province" } }
