key: [site_id]
columns:
  site_id: text
  province: text
