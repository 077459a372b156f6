title: { en: Stock and refills, zh: 库存与补货 }
description:
  en: Which slots run out, what to load for them, and what the next three days should sell.
  zh: 哪些货道即将售罄、需要带多少货，以及三天的销量预测。
group: { en: Vending, zh: 自动售货 }
position: 41
period: 7d
periods: [today, 7d, 30d, 12m]
filters: [city, location, device, category]
tiles:
  - show: figures
    metrics:
      - vending.empty_slots
      - vending.slots_running_out
      - vending.refill_units
      - vending.stock
      - vending.refilled
      - vending.stock_gaps
  - show: ranking
    title: { en: Machines to visit, zh: 待补货设备 }
    metrics: [vending.refill_units, vending.slots_running_out]
    by: [device]
    limit: 6
  - show: ranking
    title: { en: What to load, zh: 备货汇总 }
    metrics: [vending.refill_units]
    by: [product]
    limit: 6
  - show: list
    title: { en: Refill list, zh: 补货清单 }
    metrics: [vending.refill_units]
    columns: [device_name, slot, product_name, refill_units, stock, capacity, runs_out_on]
    order: [runs_out_on, device_name, slot]
  # The forecast lies ahead of every period on offer.
  - show: heatmap
    title: { en: Forecast for three days, zh: 三日销量预测 }
    metrics: [vending.forecast_units]
    by: [product]
    across: day
    period: all
    limit: 6
    width: 7
  - show: bars
    title: { en: Sold and refilled, zh: 销量与补货量 }
    metrics: [vending.units, vending.refilled]
    width: 5
  - show: list
    title: { en: Stock gaps, zh: 库存差异明细 }
    metrics: [vending.stock_gaps]
    columns:
      [device_name, slot, product_name, difference, theoretical_quantity, quantity, reported_at]
    order: [-reported_at]
    limit: 5
