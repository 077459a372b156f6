title: { en: Reconciliation, zh: 支付对账 }
description:
  en: Where the orders and the payment channels' statements disagree.
  zh: 订单与支付渠道对账单之间的差异。
group: { en: Vending, zh: 自动售货 }
position: 43
period: 7d
periods: [yesterday, 7d, 30d, 12m]
filters: [pay_type, reason, city, device]
tiles:
  - show: figures
    metrics: [vending.unreconciled, vending.unreconciled_amount, vending.sales, vending.refunds]
  - show: bars
    title: { en: Differences by reason, zh: 各类差异走势 }
    metrics: [vending.unreconciled]
    across: reason
    width: 7
  - show: ranking
    title: { en: Amount by reason, zh: 各类差异金额 }
    metrics: [vending.unreconciled_amount]
    by: [reason]
    width: 5
  - show: table
    title: { en: By payment method, zh: 各渠道汇总 }
    metrics: [vending.sales, vending.refunds, vending.unreconciled, vending.unreconciled_amount]
    by: [pay_type]
  - show: list
    title: { en: Differences to clear, zh: 差异明细 }
    metrics: [vending.unreconciled_amount]
    columns:
      [
        order_id,
        difference,
        reason,
        cause,
        kind,
        pay_type,
        order_amount,
        statement_amount,
        occurred_at,
      ]
    order: [-occurred_at]
