# All packs share one set of words, so each has to fit wherever its name is used.
names:
  # Domains and owners
  express: { en: Express, zh: 快递 }
  backlog: { en: Backlog, zh: 积压 }
  delivery: { en: Delivery, zh: 派送 }
  pickup: { en: Pickup, zh: 揽收 }
  quality: { en: Quality, zh: 质量 }
  trail: { en: Trail, zh: 轨迹 }
  transport: { en: Transport, zh: 运输 }
  Finance: { en: Finance, zh: 财务部 }
  Last-mile operations: { en: Last-mile operations, zh: 末端运营部 }
  Line-haul operations: { en: Line-haul operations, zh: 干线运营部 }
  Network operations: { en: Network operations, zh: 网络运营部 }
  Service quality: { en: Service quality, zh: 服务质量部 }

  # Dimensions
  capacity_kg: { en: Capacity (kg), zh: 核定载重（千克） }
  carrier: { en: Carrier, zh: 承运商 }
  customer: { en: Customer, zh: 客户 }
  customer_type: { en: Customer type, zh: 客户类型 }
  days_stranded: { en: Days stranded, zh: 滞留天数 }
  exception_kind: { en: Exception, zh: 异常类型 }
  has_exception: { en: Has an exception, zh: 有无异常 }
  product: { en: Product, zh: 产品 }
  route: { en: Route, zh: 线路 }
  status: { en: Status, zh: 状态 }

  # Columns of lists
  event_at: { en: Time, zh: 轨迹时间 }
  freight: { en: Freight, zh: 运费 }
  hold_hours: { en: Held (hours), zh: 暂存小时数 }
  is_late: { en: Late, zh: 是否延误 }
  is_overdue: { en: Overdue, zh: 是否超时 }
  last_event_at: { en: Last event, zh: 最后轨迹时间 }
  occurred_at: { en: Time, zh: 发生时间 }
  ordered_at: { en: Ordered, zh: 下单时间 }
  promised_at: { en: Promised by, zh: 承诺送达 }
  signed_at: { en: Signed, zh: 签收时间 }
  weight_kg: { en: Weight (kg), zh: 重量（千克） }

values:
  status:
    ordered: { en: Ordered, zh: 已下单 }
    picked_up: { en: Picked up, zh: 已揽收 }
    in_transit: { en: In transit, zh: 运输中 }
    arrived: { en: Arrived, zh: 已到达 }
    out_for_delivery: { en: Out for delivery, zh: 派送中 }
    signed: { en: Signed, zh: 已签收 }
    returned: { en: Returned, zh: 已退回 }
    cancelled: { en: Cancelled, zh: 已取消 }
    lost: { en: Lost, zh: 丢失 }
  exception_kind:
    intercepted: { en: Intercepted, zh: 拦截 }
    address_changed: { en: Address changed, zh: 改址 }
    refused: { en: Refused, zh: 拒收 }
    damaged: { en: Damaged, zh: 破损 }
    lost: { en: Lost, zh: 丢失 }
    customer_delay: { en: Delayed by customer, zh: 客户要求延迟 }
  customer_type:
    personal: { en: Personal, zh: 散客 }
    monthly: { en: Key account, zh: 月结客户 }
  product:
    standard: { en: Standard, zh: 标准快递 }
    ecommerce: { en: E-commerce, zh: 电商件 }
    express: { en: Express, zh: 特快 }
    cold_chain: { en: Cold chain, zh: 冷链 }

units:
  events: { en: events, zh: 条 }
  legs: { en: legs, zh: 段 }
