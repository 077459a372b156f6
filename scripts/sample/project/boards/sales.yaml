title: Sales
tiles:
  - { show: ranking, metrics: sample.sales, by: store }
