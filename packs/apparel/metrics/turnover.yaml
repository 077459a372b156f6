# How well the goods sell, and whether what is left can still be sold.
domain: apparel
subdomain: turnover
owner: Merchandising
status: approved
model: dws.apparel_stock
time: valid_from
whole: day
dimensions:
  store: { column: store_id, table: dim.apparel_store }
  sku: { column: sku_id, table: dim.apparel_sku }
  skc: sku.skc_id
  spu: sku.spu_id

metrics:
  apparel.stock_to_sales:
    label: { en: Stock-to-sales ratio, zh: 库销比 }
    definition:
      en: >-
        The mean of opening and closing stock over sales, all at tag price. It depends on the
        period's length; by month, it is the months that the stock would last.
      zh: 期初与期末库存吊牌金额的平均值除以吊牌金额。其大小随期间长短变化，按月统计即库存可售月数。
    unit: periods
    better: lower
    formula: (apparel.opening_stock_tag_value + apparel.stock_tag_value) / 2 / apparel.tag_sales

  apparel.tag_sales_to_date:
    label: { en: Sales to date at tag price, zh: 累计吊牌金额 }
    definition:
      en: All units sold up to the end of the period, times their current tag price.
      zh: 截至期末的累计销量乘以当前吊牌价。
    unit: money
    balance: { until: valid_to }
    sum: sold * sku.tag_price
    where: sold <> 0

  apparel.sell_through:
    label: { en: Sell-through, zh: 售罄率 }
    definition:
      en: All sales up to the end of the period, over the same plus closing stock, at tag price.
      zh: 累计吊牌金额除以其与期末库存吊牌金额之和。
    unit: rate
    better: higher
    formula: apparel.tag_sales_to_date / (apparel.tag_sales_to_date + apparel.stock_tag_value)

  apparel.sold_skcs:
    label: { en: SKCs sold, zh: 动销款色数 }
    definition:
      en: SKCs with a line or daily total of positive quantity in the period.
      zh: 期间内有正数销售记录的款色数。
    unit: SKCs
    model: dwd.apparel_sale_line
    time: sold_at
    count_distinct: sku.skc_id
    where: quantity > 0

  apparel.stocked_skcs:
    label: { en: SKCs in stock, zh: 有库存款色数 }
    definition:
      en: SKCs of which some store holds an SKU with closing financial stock above zero.
      zh: 期末任一店仓有任一尺码的财务库存大于零的款色数。
    unit: SKCs
    balance: { until: valid_to }
    count_distinct: sku.skc_id
    where: financial > 0

  apparel.active_rate:
    label: { en: Active rate, zh: 动销率 }
    definition:
      en: SKCs sold, over those that were sold or are in stock at the end of the period.
      zh: 动销款色数除以期间内有销售或期末有库存的款色数。
    unit: rate
    better: higher
    formula: apparel.sold_skcs / either(apparel.sold_skcs, apparel.stocked_skcs)

  apparel.size_completeness:
    label: { en: Size completeness, zh: 齐码率 }
    definition:
      en: >-
        Of the pairs of a store and an SKC with core sizes that it holds in any size, the share with
        financial stock in size_run consecutive core sizes. Warehouses and online shops are left out.
      zh: 门店有财务库存且设有核心尺码的款色中，连续核心尺码数达到设定值的比例，按门店与款色计；不含仓库和线上店铺。
    unit: rate
    better: higher
    balance: { until: valid_to }
    where: financial > 0 and store.kind = 'store'
    per: [store_id, sku.skc_id]
    # Each core size is one digit of the sum, so consecutive sizes are a run of ones.
    share: >-
      strpos(
        cast(sum(distinct sku.size_mark) as varchar),
        substr('1111', 1, setting('apparel.size_run'))
      ) > 0
    not_by: [sku, sku_id, size, size_mark]
