domain: vending
subdomain: health
owner: Field service
status: approved
dimensions:
  device: { column: device_id, table: dim.vending_device }

metrics:
  vending.offline_devices:
    label: { en: Offline machines, zh: 离线设备 }
    definition:
      en: Listed machines with no heartbeat, or whose last is more than offline_minutes old.
      zh: 设备清单中从未有心跳，或最后一次心跳距今超过离线时限的设备数。
    unit: devices
    better: lower
    model: dws.vending_device_status
    now: true
    count: "*"
    where: is_offline

  vending.devices:
    label: { en: Machines, zh: 设备数 }
    definition:
      en: Listed machines, online or not.
      zh: 设备清单中的设备数，不论是否在线。
    unit: devices
    model: ads.vending_device_health
    now: true
    dimensions:
      device: { column: device, table: dim.vending_device }
    count: "*"

  vending.online_rate:
    label: { en: Online rate, zh: 在线率 }
    definition:
      en: Share of listed machines that are not offline.
      zh: 设备清单中未离线的设备所占的比例。
    unit: rate
    better: higher
    model: dws.vending_device_status
    now: true
    share: not is_offline

  vending.heartbeats:
    label: { en: Heartbeats, zh: 心跳次数 }
    definition:
      en: Heartbeats sent in the period. A machine with fewer than usual was offline for a while.
      zh: 期间内的心跳次数；少于平时说明设备曾经离线。
    unit: reports
    model: dwd.vending_heartbeat
    time: beat_at
    count: "*"
