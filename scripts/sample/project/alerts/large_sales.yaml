title: Sales are large
metrics: [sample.sales]
when: sample.sales > 1
advice: Order more.
