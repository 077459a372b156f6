# Scanners are judged day by day.
domain: hub
subdomain: scanning
owner: Hub equipment
status: approved
model: ads.hub_faulty_scanner
time: day
whole: day
dimensions:
  site: { column: site, table: dim.site }
  device: device_id

metrics:
  hub.faulty_scanners:
    label: { en: Faulty scanners, zh: 异常巴枪 }
    definition:
      en: >-
        Distinct scanners that on some day, at one site, made at least faulty_min_scans scans and
        repeated more than faulty_repeat_rate of them.
      zh: 某日在同一站点扫描量达到下限，且重复扫描率超过阈值的设备数（去重）。
    unit: scanners
    better: lower
    count_distinct: device_id
