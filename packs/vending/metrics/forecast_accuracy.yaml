# The whole back-test, as the fleet's one row has it. A root cannot be combined from its parts, so
# these have no dimensions; the mean squared errors do.
domain: vending
subdomain: forecast_accuracy
owner: Supply
status: approved
model: ads.vending_forecast_accuracy

metrics:
  vending.forecast_rmse:
    label: { en: Forecast RMSE, zh: 预测均方根误差 }
    definition:
      en: Root mean squared error of all past forecasts, per machine, slot, product and day.
      zh: 全部回测中按设备、货道、商品和日计算的均方根误差。
    unit: units
    better: lower
    max: forecast_rmse
    where: device_id is null

  vending.last_week_rmse:
    label: { en: Last week's RMSE, zh: 上周同日均方根误差 }
    definition:
      en: The same error, had the forecast been the sales of the same day last week.
      zh: 以上周同日销量作为预测时的均方根误差。
    unit: units
    max: last_week_rmse
    where: device_id is null

  vending.zero_rmse:
    label: { en: Zero's RMSE, zh: 零预测均方根误差 }
    definition:
      en: The same error, had the forecast always been zero.
      zh: 预测恒为 0 时的均方根误差。
    unit: units
    max: zero_rmse
    where: device_id is null
