title: { en: Site ranking, zh: 网点排名 }
description:
  en: Sites side by side. Pickups and exceptions count at the origin, signings at the destination.
  zh: 各网点横向对比。揽收和异常计入始发网点，签收计入目的网点。
group: { en: Express, zh: 快递 }
position: 12
period: 7d
periods: [today, yesterday, 7d, 30d, 12m]
filters: [province, city, product, customer_type]
tiles:
  - show: ranking
    title: { en: Most pickups, zh: 揽收量排行 }
    metrics: [express.picked_up, express.pickup_hours]
    by: [site]
    opens: express_site
  - show: ranking
    title: { en: Most often late, zh: 延误率排行 }
    metrics: [express.late_rate, express.signed]
    by: [site]
    opens: express_site
  - show: table
    title: { en: Scorecard, zh: 网点考核表 }
    metrics:
      - express.freight
      - express.pickup_hours
      - express.delivery_hours
      - express.late_rate
      - express.exception_rate
    by: [site]
    limit: 10
    opens: express_site
