# All packs share one set of words, so each has to fit wherever its name is used.
names:
  site: { en: Site, zh: 网点 }
  site_id: { en: Site ID, zh: 网点编号 }
  site_name: { en: Site, zh: 网点 }
  name: { en: Name, zh: 名称 }
  kind: { en: Kind, zh: 类型 }
  city: { en: City, zh: 城市 }
  province: { en: Province, zh: 省份 }
  origin: { en: Origin, zh: 始发 }
  origin_name: { en: Origin site, zh: 始发网点 }
  dest: { en: Destination, zh: 目的 }
  dest_name: { en: Destination site, zh: 目的网点 }
  vehicle: { en: Vehicle, zh: 车辆 }
  vehicle_id: { en: Vehicle ID, zh: 车辆编号 }
  waybill_no: { en: Tracking number, zh: 快递单号 }

values:
  kind:
    outlet: { en: Outlet, zh: 营业网点 }
    hub: { en: Hub, zh: 分拨中心 }

units:
  parcels: { en: parcels, zh: 件 }
  hours: { en: hours, zh: 小时 }
  kg: { en: kg, zh: 千克 }
  units: { en: units, zh: 件 }
