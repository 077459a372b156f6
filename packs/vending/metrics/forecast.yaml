# The forecast, and its back-test by the day that was forecast.
domain: vending
subdomain: forecast
owner: Supply
status: approved
model: ads.vending_backtest
time: day
dimensions:
  device: { column: device_id, table: dim.vending_device }
  slot: slot
  product: { column: product_id, table: dim.vending_product }
  category: coalesce(product.category, 'unknown')

metrics:
  vending.forecast_units:
    label: { en: Forecast, zh: 预测销量 }
    definition:
      en: Units expected on the clock's day and the two after it.
      zh: 当天及之后两天的预测销量。
    unit: units
    model: ads.vending_forecast
    sum: forecast_units

  vending.backtest_units:
    label: { en: Units back-tested, zh: 回测实际销量 }
    definition:
      en: Units sold where a past forecast is scored. A day counts once for each of its forecasts.
      zh: 参与回测的实际销量，同一天每被预测一次计一次。
    unit: units
    dimensions: &with_horizon
      horizon: horizon
    sum: actual_units

  vending.forecast_excess:
    label: { en: Forecast excess, zh: 预测偏差量 }
    definition:
      en: Past forecasts less the units then sold.
      zh: 回测中预测销量与实际销量之差的合计。
    unit: units
    dimensions: *with_horizon
    sum: forecast_units - actual_units

  vending.forecast_bias:
    label: { en: Forecast bias, zh: 预测偏差率 }
    definition:
      en: The excess over the units sold. Above zero, the forecast was too high.
      zh: 预测偏差量与实际销量的比值，大于 0 表示预测偏高。
    unit: rate
    formula: vending.forecast_excess / vending.backtest_units

  vending.forecast_mse:
    label: { en: Forecast MSE, zh: 预测均方误差 }
    definition:
      en: Mean squared error of past forecasts, per machine, slot, product and day.
      zh: 回测中按设备、货道、商品和日计算的均方误差。
    unit: units²
    better: lower
    dimensions: *with_horizon
    average: power(forecast_units - actual_units, 2)

  vending.last_week_mse:
    label: { en: Last week's MSE, zh: 上周同日均方误差 }
    definition:
      en: The same error, had the forecast been the sales of the same day last week.
      zh: 以上周同日销量作为预测时的均方误差。
    unit: units²
    dimensions: *with_horizon
    average: power(last_week_units - actual_units, 2)
