names:
  apparel: { en: Apparel, zh: 服装零售 }
  sales: { en: Sales, zh: 销售 }
  same_stores: { en: Same stores, zh: 同店 }
  stock: { en: Stock, zh: 库存 }
  stores: { en: Stores, zh: 门店 }
  turnover: { en: Turnover, zh: 周转 }
  Retail operations: { en: Retail operations, zh: 零售运营部 }
  Merchandising: { en: Merchandising, zh: 商品部 }

  store: { en: Store, zh: 门店 }
  store_id: { en: Store id, zh: 门店编号 }
  name: { en: Name, zh: 名称 }
  kind: { en: Kind, zh: 类型 }
  status: { en: Status, zh: 状态 }
  is_temporary: { en: Temporary, zh: 临时店 }
  channel: { en: Channel, zh: 渠道 }
  operating_mode: { en: Operating mode, zh: 经营方式 }
  trade_area: { en: Trade area, zh: 商圈类型 }
  region: { en: Region, zh: 区域 }
  province: { en: Province, zh: 省份 }
  city: { en: City, zh: 城市 }
  opened_on: { en: Opened on, zh: 开店日期 }
  closed_on: { en: Closed on, zh: 闭店日期 }

  sku: { en: SKU, zh: SKU }
  skc: { en: Style and colour, zh: 款色 }
  spu: { en: Style, zh: 款号 }
  sku_id: { en: SKU id, zh: SKU 编号 }
  skc_id: { en: Style and colour id, zh: 款色编号 }
  spu_id: { en: Style id, zh: 款式编号 }
  brand: { en: Brand, zh: 品牌 }
  category: { en: Category, zh: 品类 }
  subcategory: { en: Subcategory, zh: 小类 }
  series: { en: Series, zh: 系列 }
  age_group: { en: Age group, zh: 年龄段 }
  season: { en: Season, zh: 产品季 }
  launched_on: { en: Launched on, zh: 上市日期 }
  size: { en: Size, zh: 尺码 }
  size_mark: { en: Core size mark, zh: 核心尺码标记 }
  tag_price: { en: Tag price, zh: 吊牌价 }

values:
  channel:
    offline: { en: Stores, zh: 线下门店 }
  kind:
    store: { en: Store, zh: 门店 }
    warehouse: { en: Warehouse, zh: 仓库 }
    online: { en: Online shop, zh: 网店 }
  status:
    new: { en: New, zh: 新开 }
    unchanged: { en: Unchanged, zh: 无变动 }
    renovating: { en: Renovating, zh: 装修中 }
    closed: { en: Closed, zh: 已关闭 }

units:
  units: { en: units, zh: 件 }
  receipts: { en: receipts, zh: 单 }
  stores: { en: stores, zh: 家 }
  periods: { en: periods, zh: 期 }
  SKCs: { en: SKCs, zh: 款 }
