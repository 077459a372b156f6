domain: vending
subdomain: reconciliation
owner: Finance
status: approved
dimensions:
  reason: reason
  cause: cause
  kind: kind
  device: { column: device, table: dim.vending_device }
  pay_type: pay_type

metrics:
  vending.unreconciled_amount:
    label: { en: Unreconciled amount, zh: 对账差异金额 }
    definition:
      en: >-
        By how much the orders and the statements disagree. Differences count without their sign,
        so an excess does not hide a shortfall.
      zh: 订单与对账单相差的金额，按绝对值合计，长款与短款不相抵。
    unit: money
    better: lower
    model: ads.vending_reconciliation
    time: occurred_at
    sum: abs(difference)
