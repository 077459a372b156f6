# All packs share one set of words, so each has to fit wherever its name is used.
names:
  # Domains and owners
  hub: { en: Hubs, zh: 分拨中心 }
  floor: { en: Docks and belts, zh: 月台与分拣线 }
  flow: { en: Flow, zh: 流转 }
  quality: { en: Quality, zh: 质量 }
  scanning: { en: Scanning, zh: 扫描 }
  workers: { en: Workers, zh: 人员 }
  Hub equipment: { en: Hub equipment, zh: 分拨设备部 }
  Hub operations: { en: Hub operations, zh: 分拨运营部 }
  Quality control: { en: Quality control, zh: 质控部 }

  # Dimensions
  belt: { en: Belt, zh: 分拣线 }
  device: { en: Device, zh: 设备 }
  dock: { en: Dock, zh: 月台 }
  lost_stage: { en: Where lost, zh: 遗失环节 }
  next_site: { en: Next site, zh: 下一站 }
  next_site_name: { en: Next site, zh: 下一站 }
  worker: { en: Worker, zh: 操作员 }

  # Columns of lists and detail rows
  bag_no: { en: Bag, zh: 包号 }
  belt_id: { en: Belt, zh: 分拣线 }
  departed_at: { en: Departed, zh: 发车时间 }
  dest_site_id: { en: Destination ID, zh: 目的网点编号 }
  device_id: { en: Device ID, zh: 设备编号 }
  dock_id: { en: Dock, zh: 月台 }
  dwell_seconds: { en: Dwell time (seconds), zh: 在站时长（秒） }
  first_in_at: { en: Came in, zh: 到件时间 }
  first_missed_at: { en: First vehicle missed, zh: 首次错过的发车 }
  first_out_at: { en: Went out, zh: 发件时间 }
  handled: { en: Parcels handled, zh: 操作量 }
  handled_kg: { en: Weight handled (kg), zh: 操作重量（千克） }
  has_missed_scan: { en: Missed a scan, zh: 是否漏扫 }
  is_bagged: { en: Bagged, zh: 是否集包 }
  is_delayed: { en: Delayed, zh: 是否延误 }
  is_last: { en: Last stop, zh: 是否最后一站 }
  last_in_at: { en: Last arrive scan, zh: 末次到件时间 }
  last_kind: { en: Last scan, zh: 最后扫描类型 }
  last_loaded_at: { en: Last loaded, zh: 最后装车时间 }
  last_out_at: { en: Last depart scan, zh: 末次发件时间 }
  last_scan_at: { en: Last scanned, zh: 最后扫描时间 }
  last_sorted_at: { en: Last sorted, zh: 最后分拣时间 }
  left_at: { en: Left, zh: 离站时间 }
  loaded_parcels: { en: Parcels loaded, zh: 已装件数 }
  loaded_share: { en: Share loaded, zh: 装车进度 }
  missed_vehicles: { en: Vehicles missed, zh: 错过车次 }
  next_site_id: { en: Next site ID, zh: 下一站编号 }
  planned_at: { en: Planned for, zh: 计划时间 }
  planned_parcels: { en: Parcels planned, zh: 计划件数 }
  previous_scan_at: { en: Scanned before, zh: 上次扫描时间 }
  previous_site_id: { en: Previous site ID, zh: 上一站编号 }
  recent_parcels: { en: Parcels in 15 minutes, zh: 近 15 分钟件数 }
  repeat_rate: { en: Repeat rate, zh: 重复率 }
  repeats: { en: Repeats, zh: 重复次数 }
  scanned_at: { en: Scanned, zh: 扫描时间 }
  scans: { en: Scans, zh: 扫描次数 }
  started_at: { en: Started, zh: 开始时间 }
  status: { en: Status, zh: 状态 }
  stop_no: { en: Stop, zh: 经停序号 }
  voucher_no: { en: Departure voucher, zh: 发车凭证 }
  waited_hours: { en: Hours in the hub, zh: 在站小时数 }
  waited_until: { en: Waited until, zh: 在站截至 }
  weight_kg: { en: Weight (kg), zh: 重量（千克） }
  work_seconds: { en: Working time (seconds), zh: 有效操作时长（秒） }
  worker_id: { en: Worker, zh: 操作员 }

values:
  kind: &scan_kinds
    collect: { en: Collected, zh: 收件 }
    arrive: { en: Arrived, zh: 到件 }
    sort: { en: Sorted, zh: 分拣 }
    depart: { en: Sent on, zh: 发件 }
    deliver: { en: Out for delivery, zh: 派件 }
    sign: { en: Signed, zh: 签收 }
  last_kind: *scan_kinds
  lost_stage:
    in_hub: { en: In the hub, zh: 站内遗失 }
    on_road: { en: On the road, zh: 在途遗失 }
  status:
    waiting: { en: Waiting, zh: 待装车 }
    loading: { en: Loading, zh: 装车中 }
    departed: { en: Departed, zh: 已发车 }

units:
  docks: { en: docks, zh: 个 }
  parcels per hour: { en: per hour, zh: 件/小时 }
  scanners: { en: scanners, zh: 台 }
  scans: { en: scans, zh: 次 }
  visits: { en: visits, zh: 票次 }
