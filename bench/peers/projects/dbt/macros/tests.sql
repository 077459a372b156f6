{% test unique_together(model, columns) %}
  select {{ columns }} from {{ model }} group by {{ columns }} having count(*) > 1
{% endtest %}

{% test expect(model, condition) %}
  select * from {{ model }} where not ({{ condition }})
{% endtest %}

{% test counts_rows_of(model, total, other) %}
  select 1 from {{ model }} having {{ total }} <> (select count(*) from {{ other }})
{% endtest %}
