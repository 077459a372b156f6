MODEL (name ods.site, kind FULL);

select site_id::text, province::text
from read_csv('inbox/site/*.csv', all_varchar = true, header = true)
