// A large project, made of the kinds of model that the packs have, in domains that also read each other.

const MODELS_PER_DOMAIN = 10;
const DOMAINS_PER_GROUP = 10;
const SUBJECTS = [
  ["parcel", "包裹"],
  ["sale", "销售"],
  ["refund", "退款"],
  ["transfer", "调拨"],
  ["receipt", "收货"],
] as const;

export type Files = Record<string, string>;

const SHARED: Files = {
  "tallyhouse.yaml": "name: large\ntimezone: Asia/Shanghai\nserver: { clock_every: never }\n",
  "words.yaml": "names:\n  amount: { en: Amount, zh: 金额 }\n  site_id: { en: Site, zh: 网点 }\n",
  "sources/site.yaml": `key: [site_id]
columns: { site_id: text, site_name: text, city: text, province: text, opened_on: date }`,
};

function model(header: string, sql: string): string {
  return `/*---\n${header}\n---*/\n${sql}\n`;
}

/** Each domain has a source, ten models, three metrics and a board. */
export function largeProject(models: number): Files {
  const domains = Array.from({ length: models / MODELS_PER_DOMAIN }, (_, at) => domainFiles(at));
  return Object.assign({}, SHARED, ...domains);
}

export function domainName(at: number): string {
  return `${SUBJECTS[at % SUBJECTS.length]?.[0]}_${at}`;
}

function domainFiles(at: number): Files {
  const name = domainName(at);
  const chinese = SUBJECTS[at % SUBJECTS.length]?.[1];
  const leader = domainName(at - (at % DOMAINS_PER_GROUP));
  return {
    ...detailFiles(name),
    ...summaryFiles(name, leader),
    [`metrics/${name}.yaml`]: `model: dws.${name}_day
time: day
owner: Team ${at % 12}
dimensions: { site: { column: site_id, table: dwd.site }, channel: channel }
metrics:
  ${name}.amount: { sum: amount, label: { en: Amount of ${name}, zh: ${chinese}金额 } }
  ${name}.orders: { sum: orders, label: { en: Orders of ${name}, zh: ${chinese}单数 } }
  ${name}.ticket: { formula: ${name}.amount / ${name}.orders }`,
    [`boards/${name}.yaml`]: `title: { en: ${name}, zh: ${chinese}看板 }
filters: [province]
tiles:
  - { show: figures, metrics: [${name}.amount, ${name}.ticket] }
  - { show: ranking, metrics: ${name}.orders, by: site }`,
  };
}

function detailFiles(name: string): Files {
  return {
    [`sources/${name}.yaml`]: `key: [order_id]
version: updated_at
columns:
  order_id: text
  site_id: text
  customer_id: text
  channel: text
  status: text
  quantity: integer
  amount: "decimal(18,2)"
  discount: "decimal(18,2)"
  ordered_at: timestamp
  finished_at: timestamp
  updated_at: timestamp
rules: { amount_not_negative: amount >= 0 }`,
    [`models/dwd/${name}_detail.sql`]: model(
      `description: Each ${name} with its place and how long it took.
key: [order_id]
slice: [order_id]
inputs: { dwd.${name}: [order_id] }
checks: [{ name: not_too_cheap, expect: net_amount >= 0, severity: warn }]`,
      `with timed as (
  select
    *,
    cast(ordered_at as date) as day,
    seconds_between(ordered_at, finished_at) as seconds_taken
  from dwd.${name}
  where status <> 'test'
)

select
  timed.order_id, timed.day, timed.site_id, timed.customer_id, timed.channel, timed.status,
  timed.quantity, timed.amount, timed.ordered_at, timed.seconds_taken,
  timed.amount - coalesce(timed.discount, 0) as net_amount,
  case when timed.seconds_taken > 86400 then true else false end as is_late,
  site.city, site.province
from timed
left join dwd.site as site on site.site_id = timed.site_id`,
    ),
    [`models/dwd/${name}_repeat.sql`]: model(
      "description: Each order with the one before it.\nkind: view",
      `select
  order_id, customer_id, day, net_amount,
  row_number() over (partition by customer_id order by ordered_at, order_id) as order_no,
  lag(day) over (partition by customer_id order by ordered_at, order_id) as previous_day
from dwd.${name}_detail`,
    ),
    [`models/dim/${name}_customer.sql`]: model(
      "description: What is known of each customer.\nkey: [customer_id]",
      `select
  customer_id,
  min(day) as first_day,
  max(day) as last_day,
  max_by(site_id, ordered_at) as last_site_id,
  sum(net_amount) as lifetime_amount
from dwd.${name}_detail
group by customer_id`,
    ),
  };
}

function summaryFiles(name: string, leader: string): Files {
  const daily = `description: Orders per day, site and channel.
key: [day, site_id, channel]
slice: [day]
inputs: { dwd.${name}_detail: [day] }`;
  const period = (grain: string) =>
    model(
      `description: Orders per ${grain} and site.\nkey: [period, site_id]`,
      `select
  cast(date_trunc('${grain}', days.day) as date) as period,
  days.site_id,
  sum(days.orders) as orders,
  sum(days.amount) as amount,
  sum(case when calendar.is_working_day then days.amount end) as working_day_amount,
  ratio(sum(days.late_orders), sum(days.orders)) as late_rate
from dws.${name}_day as days
inner join dim.date as calendar on calendar.day = days.day
group by 1, 2`,
    );
  return {
    [`models/dws/${name}_day.sql`]: model(
      daily,
      `select
  day, site_id, channel,
  count(*) as orders,
  count(distinct customer_id) as customers,
  count(*) filter (where is_late) as late_orders,
  sum(quantity) as quantity,
  sum(net_amount) as amount,
  sum(seconds_taken) as seconds_taken
from dwd.${name}_detail
where status <> 'cancelled'
group by day, site_id, channel`,
    ),
    [`models/dws/${name}_week.sql`]: period("week"),
    [`models/dws/${name}_month.sql`]: period("month"),
    [`models/dws/${name}_cohort.sql`]: model(
      "description: Customers who came back, by the month of their first order.",
      `with returning_orders as (
  select repeats.customer_id, repeats.day, repeats.net_amount, customers.first_day
  from dwd.${name}_repeat as repeats
  inner join dim.${name}_customer as customers on customers.customer_id = repeats.customer_id
  where repeats.order_no > 1
)

select
  cast(date_trunc('month', first_day) as date) as cohort,
  cast(date_trunc('month', day) as date) as month,
  count(distinct customer_id) as customers,
  sum(net_amount) as amount
from returning_orders
group by 1, 2`,
    ),
    [`models/ads/${name}_ranking.sql`]: model(
      "description: The ten best sites of each month.\nkey: [period, site_id]",
      `with ranked as (
  select
    *,
    rank() over (partition by period order by amount desc, site_id) as place,
    ratio(amount, sum(amount) over (partition by period)) as share
  from dws.${name}_month
)

select ranked.*, site.site_name, site.province
from ranked
left join dwd.site as site on site.site_id = ranked.site_id
where place <= 10`,
    ),
    [`models/ads/${name}_comparison.sql`]: model(
      "description: Beside the first domain of its group.",
      `with stacked as (
  select period, site_id, amount as own_amount, 0 as other_amount from dws.${name}_week
  union all
  select period, site_id, 0, amount from dws.${leader}_week
)

select period, site_id, sum(own_amount) as own_amount, sum(other_amount) as other_amount
from stacked
group by period, site_id
having sum(own_amount) > 0`,
    ),
    [`models/ads/${name}_lapsed.sql`]: model(
      "description: Good customers who have not ordered lately.\nkind: view",
      `select customers.customer_id, customers.last_day, customers.lifetime_amount
from dim.${name}_customer as customers
where customers.last_day < as_of_date() - interval '90' day
  and customers.lifetime_amount > (select avg(lifetime_amount) from dim.${name}_customer)
  and not exists (
    select 1 from dwd.${leader}_detail as other where other.customer_id = customers.customer_id
  )`,
    ),
  };
}
