import { expect, test } from "vitest";
import { createProject, seededRandom } from "../support/project.js";
import { checkLineage } from "./support.js";

/** A query with a column `x`, and how each column of the sources bears on that. */
const CASES = {
  expression: [
    "select case when kind = 'k1' then amount - fee end as x, id from dwd.sale",
    { kind: "value", amount: "value", fee: "value" },
  ],
  join_and_filter: [
    `select shop.area as x from dwd.sale as sale
     inner join dwd.shop as shop on shop.code = sale.shop where sale.amount > 3`,
    { area: "value", code: "join", shop: "join", amount: "filter" },
  ],
  steps_and_stars: [
    `with first as (select * exclude (fee), fee * 2 as doubled from dwd.sale),
       second (a, b, c, d, e, f) as (select * from first)
     select f as x, d from second`,
    { fee: "value" },
  ],
  star_changed: [
    "select * replace (fee as amount) rename (day as x) from dwd.sale",
    { day: "value" },
  ],
  grouped: [
    `select kind, sum(amount) filter (where fee > 2) as x, max(day) as last_day
     from dwd.sale group by 1 having min(id) > 0`,
    { amount: "value", fee: "filter", kind: "group", id: "filter" },
  ],
  grouped_by_all: [
    "select shop, max_by(fee, id) as x, sum(amount) as total from dwd.sale group by all",
    { fee: "value", id: "order", shop: "group" },
  ],
  windowed: [
    `select sum(amount) over own as x, fee from dwd.sale
     window own as (partition by shop order by id)`,
    { amount: "value", shop: "group", id: "order" },
  ],
  window_named_like_a_column: [
    `select sum(fee) over (kind order by id) as x from dwd.sale
     window kind as (partition by shop)`,
    { fee: "value", kind: "value", shop: "group", id: "order" },
  ],
  qualified: [
    "select fee as x from dwd.sale qualify row_number() over (partition by kind order by id) = 1",
    { fee: "value", kind: "group", id: "order" },
  ],
  stacked: [
    "select amount as x, kind from dwd.sale union all select size, area from dwd.shop",
    { amount: "value", size: "value" },
  ],
  stacked_by_name: [
    "select amount as x, fee as y from dwd.sale union all by name select size as y from dwd.shop",
    { amount: "value" },
  ],
  subtracted: [
    "select code as x from dwd.shop except select shop from dwd.sale where fee > 7",
    { code: "value, filter", shop: "filter", fee: "filter" },
  ],
  correlated: [
    `select (select max(size) from dwd.shop where code = sale.shop) as x, amount
     from dwd.sale as sale`,
    { size: "value", code: "filter", shop: "filter" },
  ],
  existing: [
    `select area as x from dwd.shop
     where exists (select amount from dwd.sale where shop = code and fee > 7)`,
    { area: "value", shop: "filter", code: "filter", fee: "filter" },
  ],
  joined_by_name: [
    `select size as x, amount from (select shop as code, amount from dwd.sale) as sale
     left join dwd.shop using (code)`,
    { size: "value", shop: "join", code: "join" },
  ],
  alias_reused: [
    "select amount + 1 as more, more * fee as x, kind from dwd.sale",
    { amount: "value", fee: "value" },
  ],
  alias_shadowed: ["select fee as amount, amount as x from dwd.sale", { amount: "value" }],
  limited: [
    "select fee as x from dwd.sale order by amount, id limit 5",
    { fee: "value", amount: "order", id: "order" },
  ],
  unnested: [
    "select part as x, fee from dwd.sale cross join unnest([amount, id]) as parts (part)",
    { amount: "value, join", id: "value, join" },
  ],
  unnested_in_the_list: [
    "select fee as x, unnest(range(amount)) as copy from dwd.sale",
    { fee: "value", amount: "join" },
  ],
  unnested_beneath: [
    `select count(*) as x, sum(fee) as fee
     from (select fee, generate_subscripts(range(amount), 1) as place from dwd.sale)`,
    { amount: "join" },
  ],
  unit_as_name: [
    `select substring(kind from 1 for days) as x, fee
     from (select kind, fee, amount % 3 as days from dwd.sale)`,
    { kind: "value", amount: "value" },
  ],
  values_as_name: [
    "select coalesce(values, 0) as x, fee from (select amount as values, fee from dwd.sale)",
    { amount: "value" },
  ],
  recursion: [
    `with recursive chain (n, x, y) as (
       select 1, amount, fee from dwd.sale union all select n + 1, y, 0 from chain where n < 3
     )
     select x from chain`,
    { amount: "value", fee: "value" },
  ],
  keyword_as_name: [
    "select extract(day from day + interval 1 day) as x, cast(id as text) as kind from dwd.sale",
    { day: "value" },
  ],
  lambda: [
    "select list_sum(list_transform([amount], lambda n: n + fee)) as x, kind from dwd.sale",
    { amount: "value", fee: "value" },
  ],
};

const UNTRACEABLE = {
  pivoted: "select *\nfrom dwd.sale\npivot (sum(amount) for kind in ('k1', 'k2'))",
  nested: `select sale.fee from dwd.sale
    left join dwd.shop as one inner join dwd.shop as other using (code)
    on sale.amount = one.size`,
  patterned: "select\n  id,\n  greatest(*columns('amount|fee')) as most\nfrom dwd.sale",
};

function rowsOf(count, rowAt) {
  return Array.from({ length: count }, (_, at) => `${rowAt(at + 1)}\n`).join("");
}

function projectWith(queries) {
  const models = Object.entries(queries).map(([name, sql]) => [`models/ads/${name}.sql`, sql]);
  return createProject({
    "sources/sale.yaml":
      "columns: { id: integer, shop: text, kind: text, amount: integer, fee: integer, day: date }",
    "sources/shop.yaml": "columns: { code: text, area: text, size: integer }",
    ...Object.fromEntries(models),
  });
}

test.each(Object.entries(CASES))("the uses are told apart: %s", async (name, [sql, expected]) => {
  const project = projectWith({ [name]: sql });
  const options = { direction: "upstream", steps: 1 };
  const { related, doubts } = await project.lineage(`ads.${name}.x`, options);
  const columns = related.filter(({ kind }) => kind === "column");
  const uses = columns.map((one) => [one.name.split(".").at(-1), one.uses.join(", ")]);
  expect(Object.fromEntries(uses)).toEqual(expected);
  expect(doubts).toEqual([]);
});

test.each(Object.keys(UNTRACEABLE))("SQL that cannot be traced says so: %s", async (name) => {
  const { related, doubts } = await projectWith(UNTRACEABLE).lineage("dwd.sale.day");
  expect(doubts).toContainEqual(
    expect.objectContaining({ place: { file: `models/ads/${name}.sql`, line: 3 } }),
  );
  expect(related.find((one) => one.name === `ads.${name}`).uses).toEqual(["unknown"]);
});

test("what lies below untraceable SQL is warned of too", async () => {
  const project = projectWith({ ...UNTRACEABLE, below: "select k1 from ads.pivoted" });
  const { stdout, stderr } = await project.command("lineage", "ads.below.k1");
  expect(stderr).toContain("ads.pivoted cannot be traced: pivot makes columns of its own");
  expect(stdout).toMatch(/upstream +dwd.sale.amount +column +unknown +2/);
});

test("the engine agrees: each source column changes only what is predicted", async () => {
  const traceable = Object.entries(CASES).map(([name, [sql]]) => [name, sql]);
  const project = projectWith({ ...Object.fromEntries(traceable), ...UNTRACEABLE });
  const random = seededRandom(1);
  const upTo = (most) => 1 + Math.floor(random() * most);
  const sale = (id) => [id, `s${upTo(9)}`, `k${upTo(3)}`, upTo(9), upTo(9), `2026-03-0${upTo(9)}`];
  const shop = (id) => [`s${id}`, `a${upTo(4)}`, upTo(50)];
  await project.deliver({
    "inbox/sale/1.csv": `id,shop,kind,amount,fee,day\n${rowsOf(40, sale)}`,
    "inbox/shop/1.csv": `code,area,size\n${rowsOf(7, shop)}`,
  });
  const { surprises, ruledOut, confirmed } = await checkLineage(project);
  expect(surprises).toEqual([]);
  expect(Math.min(ruledOut, confirmed)).toBeGreaterThan(10);
});
