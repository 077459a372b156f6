# Waybill legs by their departure. A parcel has several legs, so these are not counts of orders.
domain: express
subdomain: transport
owner: Line-haul operations
status: approved
model: dwd.express_leg
time: departed_at
dimensions:
  route: route_id
  carrier: carrier_id
  vehicle: { column: vehicle_id, table: dim.vehicle }
  has_exception: has_exception

metrics:
  express.legs:
    label: { en: Legs, zh: 运单段数 }
    definition:
      en: Waybill legs that departed in the period.
      zh: 期间内发车的运单段数。
    unit: legs
    count: "*"

  express.transit_hours:
    label: { en: Transit time, zh: 中转时效 }
    definition:
      en: Mean natural hours from departure to arrival, of legs that have arrived.
      zh: 已到达的运单段从发车到到达的平均自然小时数。
    unit: hours
    better: lower
    average: ratio(transit_seconds, 3600)
    where: transit_seconds is not null

  express.on_time_rate:
    label: { en: On-time rate, zh: 准点率 }
    definition:
      en: Share that arrived by the planned time, of legs with both a planned and an actual arrival.
      zh: 有计划和实际到达时间的运单段中，不晚于计划到达的比例。
    unit: rate
    better: higher
    share: is_on_time
    where: is_on_time is not null

  express.loaded_kg:
    label: { en: Weight loaded, zh: 装载重量 }
    definition:
      en: Actual, not billed, weight carried on trips whose vehicle has a known capacity.
      zh: 核定载重已知的车次所装的实际重量（非计费重量）。
    unit: kg
    sum: weight_kg
    where: vehicle.capacity_kg is not null

  express.trip_capacity_kg:
    label: { en: Trip capacity, zh: 车次运力 }
    definition:
      en: Vehicle capacity, once per trip, which is one vehicle, route, carrier and departure time.
      zh: 各车次的核定载重之和；同一车辆、线路、承运商和发车时间为一个车次。
    unit: kg
    sum: vehicle.capacity_kg
    where: vehicle.capacity_kg is not null
    once_per: [vehicle_id, route_id, carrier_id, departed_at]

  express.load_rate:
    label: { en: Load rate, zh: 装载率 }
    definition:
      en: Actual weight over capacity, both summed over trips with a known capacity.
      zh: 核定载重已知的车次中，实际重量之和与核定载重之和的比值。
    unit: rate
    better: higher
    formula: express.loaded_kg / express.trip_capacity_kg
