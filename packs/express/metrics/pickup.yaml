# Orders by the time and site of ordering. A day's figures grow as its orders move on.
domain: express
subdomain: pickup
owner: Network operations
status: approved
model: dwd.express_parcel
time: ordered_at
dimensions:
  site: { column: origin_site_id, table: dim.site }
  origin: { column: origin_site_id, table: dim.site }
  dest: { column: dest_site_id, table: dim.site }
  route: route_id
  customer: customer_id
  customer_type: customer_type
  product: product
  waybill_no: express_no

metrics:
  express.ordered:
    label: { en: Orders, zh: 下单票数 }
    definition:
      en: Orders placed, including those cancelled later.
      zh: 客户下单的票数，含之后取消的订单。
    unit: parcels
    better: higher
    count: "*"

  express.picked_up:
    label: { en: Picked up, zh: 揽收票数 }
    definition:
      en: Orders placed in the period that have been picked up, whenever that was.
      zh: 期间内下单且已揽收的票数，不论何时揽收。
    unit: parcels
    better: higher
    count: "*"
    where: picked_up_at is not null

  express.orders_arrived:
    label: { en: Arrived so far, zh: 已到达票数 }
    definition:
      en: Orders placed in the period that have arrived at the delivering outlet, whenever that was.
      zh: 期间内下单且已到达派件网点的票数，不论何时到达。
    unit: parcels
    count: "*"
    where: arrived_at is not null

  express.orders_signed:
    label: { en: Signed so far, zh: 已签收票数 }
    definition:
      en: Orders placed in the period that have been signed for, whenever that was.
      zh: 期间内下单且已签收的票数，不论何时签收。
    unit: parcels
    count: "*"
    where: signed_at is not null

  express.weight_kg:
    label: { en: Weight picked up, zh: 揽收重量 }
    definition:
      en: Actual weight of the orders placed in the period that have been picked up.
      zh: 期间内下单且已揽收的快件的实际重量。
    unit: kg
    sum: weight_kg
    where: picked_up_at is not null

  express.freight:
    label: { en: Freight, zh: 运费 }
    definition:
      en: Freight of the orders placed in the period that have been picked up.
      zh: 期间内下单且已揽收的快件的运费。
    unit: money
    better: higher
    owner: Finance
    sum: freight
    where: picked_up_at is not null

  express.pickup_hours:
    label: { en: Pickup time, zh: 揽收时效 }
    definition:
      en: Mean hours from order to first pickup, on the natural or the working clock as set.
      zh: 从下单到首次揽收的平均小时数，按设置计自然时间或工作时间。
    unit: hours
    better: lower
    average: ratio(pickup_seconds, 3600)
    where: pickup_seconds is not null
