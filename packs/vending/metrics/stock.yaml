# What the machines report. Unlike sales, these take a product's category as it is now.
domain: vending
subdomain: stock
owner: Supply
status: approved
dimensions:
  device: { column: device_id, table: dim.vending_device }
  slot: slot
  product: { column: product_id, table: dim.vending_product }
  category: coalesce(product.category, 'unknown')

metrics:
  vending.stock:
    label: { en: Stock, zh: 库存 }
    definition:
      en: Each slot's last reported quantity at the end of the period, a negative one as 0.
      zh: 期末各货道最后一次上报的数量之和，负数按 0 计。
    unit: units
    model: dwd.vending_stock_report
    time: reported_at
    balance: { until: next_reported_at }
    sum: quantity

  vending.refilled:
    label: { en: Units refilled, zh: 补货量 }
    definition:
      en: Units put into slots, less those taken out.
      zh: 补入货道的件数，扣除撤下的件数。
    unit: units
    model: dwd.vending_refill
    time: refilled_at
    sum: quantity

  vending.negative_reports:
    label: { en: Negative reports, zh: 负库存上报数 }
    definition:
      en: Reports of a quantity below zero.
      zh: 上报数量小于 0 的次数。
    unit: reports
    better: lower
    model: dwd.vending_stock_report
    time: reported_at
    count: "*"
    where: raw_quantity < 0

  vending.stock_gaps:
    label: { en: Stock gaps, zh: 库存差异 }
    definition:
      en: >-
        Reports that differ by more than stock_tolerance from the slot's previous report, plus
        refills and less units of paid orders since. Both reports count a negative as 0.
      zh: 上报数量与理论库存（上次上报加补货、减已支付订单的销量）之差超过容差的次数，负数按 0 计。
    unit: reports
    better: lower
    model: dwd.vending_stock_report
    time: reported_at
    count: "*"
    where: is_gap

  vending.empty_slots:
    label: { en: Empty slots, zh: 缺货货道 }
    definition:
      en: Slots whose last report is 0 or less.
      zh: 最后一次上报数量小于或等于 0 的货道数。
    unit: slots
    better: lower
    model: dwd.vending_slot
    now: true
    count: "*"
    where: raw_quantity <= 0
