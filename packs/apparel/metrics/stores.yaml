# The network of stores, and how each does against its target.
domain: apparel
subdomain: stores
owner: Retail operations
status: approved
dimensions:
  store: { column: store_id, table: dim.apparel_store }

metrics:
  apparel.store_count:
    label: { en: Stores, zh: 期末门店数 }
    definition:
      en: Stores that have opened and not closed at the end of the period, without temporary ones.
      zh: 期末已开业且未闭店的门店数，不含临时店。
    unit: stores
    model: dim.apparel_store_status
    time: valid_from
    balance: { until: valid_to }
    whole: day
    dimensions:
      status: status
    count: "*"
    where: status <> 'closed' and store.kind = 'store' and not store.is_temporary

  apparel.opened_stores:
    label: { en: Stores opened, zh: 新开店数 }
    definition:
      en: Stores that opened in the period, without temporary ones.
      zh: 期间内开业的门店数，不含临时店。
    unit: stores
    model: dwd.apparel_store
    time: opened_on
    whole: day
    count: "*"
    where: kind = 'store' and not is_temporary and opened_on is not null

  apparel.closed_stores:
    label: { en: Stores closed, zh: 闭店数 }
    definition:
      en: Stores that closed in the period, without temporary ones.
      zh: 期间内关闭的门店数，不含临时店。
    unit: stores
    model: dwd.apparel_store
    time: closed_on
    whole: day
    count: "*"
    where: kind = 'store' and not is_temporary and closed_on is not null

  apparel.effective_stores:
    label: { en: Effective stores, zh: 有效店数 }
    definition:
      en: >-
        Stores that were effective in any month of the period: not temporary, open all month without
        renovation, and with sales above zero.
      zh: 期间内任一月份为有效店的门店数。有效店指非临时店，月初前已开业、当月未闭店、无装修且销售额大于零。
    unit: stores
    model: dws.apparel_store_month
    time: month
    whole: month
    count_distinct: store_id
    where: is_effective

  apparel.same_stores:
    label: { en: Same stores, zh: 同店数 }
    definition:
      en: Stores that were effective both in a month of the period and in that month a year earlier.
      zh: 期间内任一月份及其去年同月均为有效店的门店数。
    unit: stores
    model: dws.apparel_store_month
    time: month
    whole: month
    count_distinct: store_id
    where: is_same_store

  apparel.target:
    label: { en: Sales target, zh: 销售目标 }
    definition:
      en: The monthly sales targets of stores and online shops.
      zh: 门店与线上店铺的月度销售目标。
    unit: money
    model: dwd.apparel_target
    time: month
    whole: month
    sum: amount

  apparel.target_attainment:
    label: { en: Target attainment, zh: 目标达成率 }
    definition:
      en: Sales over targets, for whole months. Sales of stores without a target count too.
      zh: 销售额除以销售目标，按整月统计；未设目标的门店的销售额也计入。
    unit: rate
    better: higher
    formula: apparel.sales / apparel.target
