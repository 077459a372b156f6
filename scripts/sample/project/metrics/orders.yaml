model: dwd.orders
time: ordered_at
dimensions:
  store: { column: store, table: dwd.stores }
metrics:
  sample.sales: { sum: amount, label: { en: Sales, zh: 销售额 } }
  sample.customers: { count_distinct: phone }
summaries:
  sales_by_store: { metrics: [sample.sales], by: [store] }
