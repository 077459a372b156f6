{# Rows go by the day on which they were sent, not made, so a late one needs no look-back. #}
{% macro is_new() -%}
  sent_on > (select max(sent_on) from {{ this }})
{%- endmacro %}
