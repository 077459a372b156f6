- name: A belt counts each waybill of the last 15 minutes once, and a still one is listed for a day
  model: ads.hub_belt_status
  as_of: 2026-03-02 08:00:00
  given:
    dwd.hub_scan:
      - { waybill_no: A, site_id: H1, kind: sort, scanned_at: 2026-03-02 07:45:01, belt_id: B1 }
      - { waybill_no: A, site_id: H1, kind: sort, scanned_at: 2026-03-02 07:45:09, belt_id: B1 }
      - { waybill_no: B, site_id: H1, kind: sort, scanned_at: 2026-03-02 08:00:40, belt_id: B1 }
      - { waybill_no: C, site_id: H1, kind: arrive, scanned_at: 2026-03-02 07:50:00, belt_id: B1 }
      - { waybill_no: D, site_id: H1, kind: sort, scanned_at: 2026-03-02 07:45:00, belt_id: B2 }
      - { waybill_no: E, site_id: H1, kind: sort, scanned_at: 2026-03-02 09:00:00, belt_id: B2 }
      - { waybill_no: F, site_id: H1, kind: sort, scanned_at: 2026-03-01 08:00:00, belt_id: B3 }
      - { waybill_no: G, site_id: H1, kind: sort, scanned_at: 2026-03-02 07:50:00 }
  expect:
    - { belt_id: B1, recent_parcels: 2 }
    - { belt_id: B2, recent_parcels: 0 }
