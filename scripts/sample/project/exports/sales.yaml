metrics: [sample.sales]
by: [day, store]
to: { file: out/sales.csv }
