# What the boards ask most. A question that none of these fits is answered from the detail.
summaries:
  apparel_sales_by_store:
    metrics: &sales [apparel.sales, apparel.units, apparel.tag_sales]
    by: [store_id]
    inputs: &days
      dwd.apparel_sale: cast(sold_at as date)
      dwd.apparel_online_sale: sold_on

  apparel_sales_by_range:
    metrics: *sales
    by: [sku.brand, sku.season, sku.category, sku.subcategory, store.region, store.channel]
    inputs: *days

  apparel_sales_by_skc:
    metrics: [apparel.sales, apparel.units, apparel.tag_sales, apparel.sold_skcs]
    by: [sku.skc_id, sku.brand, sku.season, sku.series, sku.category, sku.subcategory]
    inputs: *days

  apparel_receipts_by_store:
    metrics: [apparel.receipts, apparel.avg_ticket, apparel.units_per_receipt]
    by: [store_id]

  apparel_stock_by_store:
    metrics:
      - apparel.physical_stock
      - apparel.in_transit_stock
      - apparel.financial_stock
      - apparel.stock_tag_value
      - apparel.opening_stock_tag_value
      - apparel.in_transit_tag_value
      - apparel.tag_sales_to_date
    by: [store_id]

  apparel_stock_by_skc:
    metrics:
      - apparel.physical_stock
      - apparel.financial_stock
      - apparel.stock_tag_value
      - apparel.opening_stock_tag_value
      - apparel.in_transit_tag_value
      - apparel.tag_sales_to_date
      - apparel.stocked_skcs
    by: [sku.skc_id, sku.brand, sku.season, sku.category, sku.subcategory]

  apparel_effective_sales_by_store:
    metrics: [apparel.effective_store_sales, apparel.same_store_sales]
    by: [store_id]
    inputs:
      dws.apparel_store_month: month
      dws.apparel_sku_month: month

  apparel_base_sales_by_store:
    metrics: [apparel.same_store_base]
    by: [store_id]
    inputs:
      dws.apparel_store_month: month
      dws.apparel_sku_month: cast(month + interval '1' year as date)
