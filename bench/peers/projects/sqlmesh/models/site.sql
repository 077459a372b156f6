MODEL (name dwd.site, kind FULL);

select distinct site_id, province from ods.site
