domain: vending
subdomain: forecast
owner: Supply
status: approved
dimensions:
  device: { column: device, table: dim.vending_device }
  slot: slot
  product: { column: product, table: dim.vending_product }
  category: coalesce(product.category, 'unknown')

metrics:
  vending.slots_running_out:
    label: { en: Slots running out, zh: 即将售罄货道 }
    definition:
      en: Slots that are empty, or that the forecast empties by the end of tomorrow.
      zh: 已售罄，或按预测将在明天结束前售罄的货道数。
    unit: slots
    better: lower
    model: ads.vending_refill_list
    now: true
    count: "*"
    where: runs_out_on <= as_of_date() + interval '1' day

  vending.refill_units:
    label: { en: To refill, zh: 待补货量 }
    definition:
      en: Units that fill up the slots that are empty, or will not last the forecast's three days.
      zh: 将已售罄或按预测三天内售罄的货道补满所需的件数。
    unit: units
    model: ads.vending_refill_list
    now: true
    sum: refill_units
