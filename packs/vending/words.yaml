# All packs share one set of words, so each has to fit wherever its name is used.
names:
  # Domains and owners
  vending: { en: Vending, zh: 自动售货 }
  forecast: { en: Forecast, zh: 预测 }
  forecast_accuracy: { en: Forecast accuracy, zh: 预测准确度 }
  health: { en: Health, zh: 设备健康 }
  reconciliation: { en: Reconciliation, zh: 对账 }
  sales: { en: Sales, zh: 销售 }
  stock: { en: Stock, zh: 库存 }
  Field service: { en: Field service, zh: 运维部 }
  Finance: { en: Finance, zh: 财务部 }
  Supply: { en: Supply, zh: 供应链部 }
  Vending operations: { en: Vending operations, zh: 售货运营部 }

  # Dimensions
  applies_from: { en: Applies from, zh: 适用起始时间 }
  category: { en: Category, zh: 品类 }
  cause: { en: Cause, zh: 具体原因 }
  city: { en: City, zh: 城市 }
  device: { en: Device, zh: 设备 }
  device_id: { en: Device ID, zh: 设备编号 }
  horizon: { en: Days ahead, zh: 预测提前天数 }
  kind: { en: Kind, zh: 类型 }
  location: { en: Location, zh: 点位 }
  name: { en: Name, zh: 名称 }
  pay_type: { en: Payment method, zh: 支付方式 }
  price: { en: Price, zh: 价格 }
  product: { en: Product, zh: 产品 }
  product_id: { en: Product ID, zh: 商品编号 }
  product_name: { en: Product name, zh: 商品名称 }
  product_version: { en: Product version, zh: 商品版本 }
  reason: { en: Reason, zh: 原因 }
  slot: { en: Slot, zh: 货道 }
  updated_at: { en: Updated, zh: 更新时间 }
  valid_from: { en: Valid from, zh: 生效时间 }
  valid_to: { en: Valid until, zh: 失效时间 }
  version_id: { en: Version ID, zh: 版本编号 }
  version_no: { en: Version number, zh: 版本序号 }

  # Columns of lists
  capacity: { en: Capacity, zh: 容量 }
  difference: { en: Difference, zh: 差额 }
  empty_slots: { en: Empty slots, zh: 缺货货道 }
  is_offline: { en: Connection, zh: 联网状态 }
  last_beat_at: { en: Last heartbeat, zh: 最后心跳 }
  last_sold_on: { en: Last sale, zh: 最后售出日期 }
  minutes_silent: { en: Minutes silent, zh: 距上次心跳（分钟） }
  occurred_at: { en: Time, zh: 发生时间 }
  order_amount: { en: Booked, zh: 订单金额 }
  order_id: { en: Order, zh: 订单号 }
  quantity: { en: Quantity, zh: 数量 }
  refill_units: { en: To refill, zh: 应补 }
  reported_at: { en: Reported, zh: 上报时间 }
  runs_out_on: { en: Runs out, zh: 预计售罄 }
  statement_amount: { en: Settled, zh: 账单金额 }
  theoretical_quantity: { en: Expected, zh: 理论库存 }

values:
  pay_type:
    wechat: { en: WeChat Pay, zh: 微信支付 }
    alipay: { en: Alipay, zh: 支付宝 }
    cash: { en: Cash, zh: 现金 }
  category:
    unknown: { en: Unknown, zh: 未知 }
  is_offline:
    "true": { en: Offline, zh: 离线 }
    "false": { en: Online, zh: 在线 }
  kind:
    payment: { en: Payment, zh: 支付 }
    refund: { en: Refund, zh: 退款 }
  reason:
    amount_differs: { en: Amount differs, zh: 金额不符 }
    missing_in_orders: { en: Not in the orders, zh: 订单缺失 }
    missing_in_statement: { en: Not in the statement, zh: 账单缺失 }
  cause:
    absent: { en: No such order, zh: 查无此单 }
    rejected: { en: Order was rejected, zh: 订单数据被拒收 }
    not_sold: { en: Order not sold, zh: 订单未成交 }
    not_refunded: { en: Order not refunded, zh: 订单未退款 }
  status:
    pending: { en: Pending, zh: 待支付 }
    paid: { en: Paid, zh: 已支付 }
    failed: { en: Failed, zh: 失败 }
    cancelled: { en: Cancelled, zh: 已取消 }
    refunded: { en: Refunded, zh: 已退款 }

units:
  devices: { en: machines, zh: 台 }
  differences: { en: differences, zh: 笔 }
  orders: { en: orders, zh: 单 }
  reports: { en: reports, zh: 次 }
  slots: { en: slots, zh: 个 }
  units: { en: units, zh: 件 }
  units²: { en: units², zh: 件² }
