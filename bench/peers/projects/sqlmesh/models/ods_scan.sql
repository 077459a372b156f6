MODEL (
  name ods.scan,
  kind INCREMENTAL_BY_TIME_RANGE (time_column sent_on)
);

-- Rows go by the day on which they were sent, not made, so a late one needs no look-back.
select
  waybill_no::text,
  site_id::text,
  kind::text,
  scanned_at::text,
  worker_id::text,
  weight_kg::text,
  parse_filename(filename, true)::date as sent_on
from read_csv('inbox/scan/*.csv', all_varchar = true, filename = true)
where filename between 'inbox/scan/' || @start_ds || '.csv' and 'inbox/scan/' || @end_ds || '.csv'
