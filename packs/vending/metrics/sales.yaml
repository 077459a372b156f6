# An order is sold when it is paid or refunded. A refund counts on its own day, not the sale's.
domain: vending
subdomain: sales
owner: Vending operations
status: approved
model: dwd.vending_trade_detail
time: sold_at
dimensions:
  device: { column: device_id, table: dim.vending_device }
  slot: slot
  product: product_id
  product_name: product_name
  category: category
  product_version: { column: product_version_id, table: dim.vending_product_version }
  pay_type: pay_type

metrics:
  vending.orders:
    label: { en: Orders, zh: 订单数 }
    definition:
      en: Orders sold, including those refunded later.
      zh: 已售出的订单数，含之后退款的订单。
    unit: orders
    better: higher
    count: "*"
    where: sold_at is not null

  vending.units:
    label: { en: Units sold, zh: 销量 }
    definition:
      en: Quantity of the orders sold.
      zh: 已售出订单的商品件数。
    unit: units
    better: higher
    sum: quantity
    where: sold_at is not null

  vending.sales:
    label: { en: Sales, zh: 销售额 }
    definition:
      en: What was paid for the orders sold, after discounts and before refunds.
      zh: 已售出订单的实付金额，已扣优惠，未扣退款。
    unit: money
    better: higher
    owner: Finance
    sum: paid
    where: sold_at is not null

  vending.discounts:
    label: { en: Discounts, zh: 优惠金额 }
    definition:
      en: Discounts on the orders sold.
      zh: 已售出订单的优惠金额。
    unit: money
    owner: Finance
    sum: discount
    where: sold_at is not null

  vending.avg_ticket:
    label: { en: Average ticket, zh: 客单价 }
    definition:
      en: Sales over orders.
      zh: 销售额与订单数的比值。
    unit: money
    better: higher
    formula: vending.sales / vending.orders

  vending.refunds:
    label: { en: Refunds, zh: 退款金额 }
    definition:
      en: Amounts given back on refunded orders, by the time of the refund.
      zh: 已退款订单的退款金额，按退款时间统计。
    unit: money
    better: lower
    owner: Finance
    time: refunded_at
    sum: refunded
    where: refunded_at is not null

  vending.net_sales:
    label: { en: Net sales, zh: 净销售额 }
    definition:
      en: The period's sales less the period's refunds.
      zh: 期间内的销售额减去期间内的退款金额。
    unit: money
    better: higher
    owner: Finance
    formula: vending.sales - vending.refunds

  vending.success_rate:
    label: { en: Success rate, zh: 支付成功率 }
    definition:
      en: Sold orders over sold and failed ones. Pending and cancelled orders are left out.
      zh: 已售出订单占已售出与失败订单之和的比例，不含待支付和已取消的订单。
    unit: rate
    better: higher
    time: ordered_at
    share: is_successful
