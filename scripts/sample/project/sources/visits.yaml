key: [id]
columns: { id: integer, visited_at: timestamp }
retain: { by: visited_at, for: 30d, archive: archive/visits }
