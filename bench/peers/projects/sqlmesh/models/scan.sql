MODEL (
  name dwd.scan,
  kind INCREMENTAL_BY_UNIQUE_KEY (unique_key (waybill_no, site_id, kind, scanned_at)),
  depends_on (dwd.site),
  audits (site_is_known, forall(criteria := (weight_kg > 0)))
);

with typed as (
  select
    waybill_no,
    site_id,
    kind,
    try_cast(scanned_at as timestamp) as scanned_at,
    worker_id,
    try_cast(weight_kg as decimal(8,3)) as weight_kg,
    sent_on
  from ods.scan
  where sent_on between @start_date and @end_date
)
select * from typed
where scanned_at is not null
qualify row_number() over (
  partition by waybill_no, site_id, kind, scanned_at
  order by sent_on desc
) = 1
