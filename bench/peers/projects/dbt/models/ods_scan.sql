{{ config(schema='ods', alias='scan', materialized='incremental', incremental_strategy='append') }}

{% set files = "inbox/scan/*.csv" %}
{% if is_incremental() %}
  {# Only the new files are opened. With none, the last is, and the filter below empties it. #}
  {% set listing %}
    select file from glob('{{ files }}')
    where cast(parse_filename(file, true) as date) > (select max(sent_on) from {{ this }})
      or file = (select max(file) from glob('{{ files }}'))
  {% endset %}
  {% set files = run_query(listing).columns[0].values() | list %}
{% endif %}

select * exclude (filename), cast(parse_filename(filename, true) as date) as sent_on
from read_csv({{ files | pprint }}, all_varchar = true, filename = true)
{% if is_incremental() %} where {{ is_new() }} {% endif %}
