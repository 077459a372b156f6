domain: vending
subdomain: reconciliation
owner: Finance
status: approved
dimensions:
  reason: reason
  kind: kind
  device: { column: device_id, table: dim.vending_device }
  slot: slot
  product: product_id
  category: category
  pay_type: pay_type

metrics:
  vending.unreconciled:
    label: { en: Unreconciled, zh: 对账差异 }
    definition:
      en: >-
        Payments and refunds, one of each per order, on which the orders and the statements
        disagree. They count when the sale or refund happened, or else when it was settled.
      zh: 订单与对账单不一致的笔数，每个订单的支付和退款各计一笔；按售出或退款时间统计，没有则按入账时间。
    unit: differences
    better: lower
    model: dwd.vending_difference
    time: occurred_at
    count: "*"
