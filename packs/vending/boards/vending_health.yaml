title: { en: Device health, zh: 设备健康 }
description:
  en: Machines that are silent, fail to take payments or miscount their stock.
  zh: 离线、支付失败或库存上报异常的设备。
group: { en: Vending, zh: 自动售货 }
position: 42
period: 7d
periods: [today, yesterday, 7d, 30d, 12m]
filters: [city, location, device]
tiles:
  - show: figures
    metrics:
      - vending.devices
      - vending.offline_devices
      - vending.online_rate
      - vending.success_rate
      - vending.stock_gaps
      - vending.negative_reports
  - show: list
    title: { en: "Machines, longest silent first", zh: 设备状态（失联最久的在前） }
    metrics: [vending.devices]
    columns:
      [device_name, is_offline, minutes_silent, last_beat_at, city, empty_slots, last_sold_on]
    order: [-is_offline, -minutes_silent]
    limit: 6
  - show: ranking
    title: { en: Lowest success rates, zh: 支付成功率最低的设备 }
    metrics: [vending.success_rate, vending.orders]
    by: [device]
    order: [vending.success_rate]
    limit: 6
  - show: ranking
    title: { en: Most stock gaps, zh: 库存差异最多的设备 }
    metrics: [vending.stock_gaps, vending.negative_reports]
    by: [device]
    limit: 6
  - show: heatmap
    title: { en: "Heartbeats, fewest first", zh: 心跳次数（最少的在前） }
    metrics: [vending.heartbeats]
    by: [device]
    across: time
    order: [vending.heartbeats]
    limit: 8
