# What was sold, net of returns. Daily totals of online shops count, but they have no receipts.
domain: apparel
subdomain: sales
owner: Retail operations
status: approved
model: dwd.apparel_sale_line
time: sold_at
dimensions:
  store: { column: store_id, table: dim.apparel_store }
  sku: { column: sku_id, table: dim.apparel_sku }
  skc: sku.skc_id
  spu: sku.spu_id

metrics:
  apparel.units:
    label: { en: Units sold, zh: 销量 }
    definition:
      en: Units sold in stores and online, less those returned.
      zh: 门店与线上的销售件数，扣除退货。
    unit: units
    better: higher
    sum: quantity

  apparel.sales:
    label: { en: Sales, zh: 销售额 }
    definition:
      en: What customers paid in stores and online, less refunds.
      zh: 门店与线上的实收金额，扣除退款。
    unit: money
    better: higher
    sum: amount

  apparel.tag_sales:
    label: { en: Sales at tag price, zh: 吊牌金额 }
    definition:
      en: Units sold times their current tag price.
      zh: 销量乘以当前吊牌价。
    unit: money
    better: higher
    sum: quantity * sku.tag_price

  apparel.discount_rate:
    label: { en: Discount rate, zh: 折扣率 }
    definition:
      en: Sales over sales at tag price. 0.8 means 20% off.
      zh: 销售额除以吊牌金额，0.8 即八折。
    unit: rate
    formula: apparel.sales / apparel.tag_sales

  apparel.receipts:
    label: { en: Receipts, zh: 小票数 }
    definition:
      en: Distinct receipts, those of returns included.
      zh: 去重后的小票数，含退货小票。
    unit: receipts
    better: higher
    model: dwd.apparel_sale
    count_distinct: receipt_no

  apparel.avg_ticket:
    label: { en: Average ticket, zh: 客单价 }
    definition:
      en: The amount of receipts over their number. Daily totals of online shops are left out.
      zh: 小票金额除以小票数，不含线上店铺的日汇总。
    unit: money
    better: higher
    model: dwd.apparel_sale
    per: [receipt_no]
    average: sum(amount)

  apparel.units_per_receipt:
    label: { en: Units per receipt, zh: 连带率 }
    definition:
      en: The units of receipts over their number. Daily totals of online shops are left out.
      zh: 小票件数除以小票数，不含线上店铺的日汇总。
    unit: units
    better: higher
    model: dwd.apparel_sale
    per: [receipt_no]
    average: sum(quantity)
