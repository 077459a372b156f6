name: scans
timezone: UTC
engine: { memory: 6GB }
