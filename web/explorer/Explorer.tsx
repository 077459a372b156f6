import { FileCode, ListFilter } from "lucide-react";
import { useState } from "react";
import type { MetricEntry } from "../../src/app/catalog.js";
import { periodOf } from "../../src/boards/period.js";
import { itemsOf } from "../../src/metrics/typed.js";
import { type Site, useSite } from "../api/site.js";
import { Filters, ValuePanel } from "../boards/Filters.js";
import { Freshness } from "../boards/Freshness.js";
import { ComparisonPicker, PeriodPicker } from "../boards/PeriodPicker.js";
import { daysLabel } from "../boards/period-words.js";
import { Tiles } from "../boards/Tiles.js";
import { type ChosenView, type Defaults, useView } from "../boards/view.js";
import { Button, CopyButton, Segments } from "../design/controls.js";
import { Panel } from "../design/Panel.js";
import type { Option } from "../design/Picker.js";
import { Empty, Notice } from "../design/states.js";
import { Card, Code, Page } from "../design/surfaces.js";
import { t } from "../language/language.js";
import { labelOf, nameOf } from "../language/terms.js";
import { OpenNumber } from "../number/address.js";
import { boardYaml } from "./board-yaml.js";
import { ChoicePanel, Chooser } from "./Chooser.js";
import { dimensionChoices, grainChoices } from "./choices.js";
import { type Exploration, explorationIn, SHAPES, type Shape, tilesOf } from "./exploration.js";
import "./explorer.css";

const DEFAULTS: Defaults = {
  period: "30d",
  periods: ["today", "7d", "30d", "12m", "all"],
  compare: "none",
  where: {},
};

/** What a shape is called, and what it makes of `by` and `across`. */
const WORDS: Record<Shape, [shape: string, by: string, across?: string]> = {
  overview: [t("Overview", "概览"), t("Rankings", "排行维度")],
  line: [t("Lines", "折线图"), t("Axis", "横轴"), t("Series", "系列")],
  bars: [t("Bars", "柱状图"), t("Axis", "横轴"), t("Series", "系列")],
  heatmap: [t("Heat map", "热力图"), t("Rows", "行"), t("Columns", "列")],
  table: [t("Pivot", "透视表"), t("Rows", "行"), t("Columns", "列")],
};

function metricOptions(site: Site): Option[] {
  return [...site.metrics.values()].map((metric) => ({
    value: metric.name,
    label: labelOf(metric),
    note: metric.name,
    group: [metric.domain, metric.subdomain]
      .flatMap((one) => (one ? nameOf(site, one) : []))
      .join(" › "),
  }));
}

function splitOptions(site: Site, names: readonly string[], group?: string): Option[] {
  return names.map((value) => ({ value, label: nameOf(site, value), note: value, group }));
}

export default function Explorer() {
  const site = useSite();
  const view = useView(DEFAULTS);
  const exploration = explorationIn(site, view.address);
  const { metrics, unfit } = exploration;
  const unknown = view.address
    .all("metrics")
    .flatMap(itemsOf)
    .filter((name) => !site.metrics.has(name));
  const tiles = tilesOf(exploration);
  const [isSaving, setSaving] = useState(false);
  const unfitNames = unfit.map((name) => nameOf(site, name)).join(t(", ", "、"));
  const yaml = isSaving && boardYaml(metrics, tiles, view);
  const actions = metrics.length > 0 && (
    <>
      <Freshness metrics={metrics.map(({ name }) => name)} />
      <Button icon={FileCode} onClick={() => setSaving(true)}>
        {t("As a board", "转为看板")}
      </Button>
    </>
  );
  return (
    <Page
      title={t("Explore", "探索")}
      note={daysLabel(periodOf(view.period, view.clock), view.clock)}
      actions={actions}
    >
      <Builder {...exploration} view={view} />
      <div className="toolbar">
        <PeriodPicker view={view} periods={DEFAULTS.periods} />
        <div className="filters">
          <Filters offered={[]} view={view} metrics={metrics} />
          <NewFilter view={view} metrics={metrics} />
          <ComparisonPicker view={view} />
        </div>
      </div>
      {metrics.length > 0 && unfitNames && (
        <Notice tone="warning">
          {t(
            `Left out, since not all of these metrics have it: ${unfitNames}.`,
            `所选指标并非都支持这些维度，已略去：${unfitNames}。`,
          )}
        </Notice>
      )}
      {unknown.length > 0 && (
        <Notice tone="warning">
          {t(
            `There is no such metric for you: ${unknown.join(", ")}.`,
            `指标不存在或你无权查看：${unknown.join("、")}。`,
          )}
        </Notice>
      )}
      {metrics.length === 0 && <Empty>{t("Choose a metric to begin.", "请先选择指标。")}</Empty>}
      <div className="explored" data-shape={exploration.shape}>
        <Tiles board={{ name: "", tiles }} view={view} />
      </div>
      {yaml && (
        <Panel
          title={t("This view as a board", "当前视图的看板定义")}
          onClose={() => setSaving(false)}
          footer={<CopyButton text={yaml} />}
        >
          <p className="quiet">
            {t(
              "Save it in the project as boards/NAME.yaml, and it appears in the menu.",
              "保存为项目中的 boards/名称.yaml，即会出现在菜单中。",
            )}
          </p>
          <Code>{yaml}</Code>
        </Panel>
      )}
      <OpenNumber preferred={exploration.by} />
    </Page>
  );
}

function Builder({ shape, metrics, by, across, view }: Exploration & { view: ChosenView }) {
  const site = useSite();
  const [, byLabel, acrossLabel] = WORDS[shape];
  const splits = [
    ...splitOptions(site, shape === "overview" ? [] : grainChoices(metrics), t("Time", "时间")),
    ...splitOptions(site, dimensionChoices(site, metrics), t("Dimensions", "维度")),
  ];
  const choose = (key: string) => (names: string[]) => view.address.set({ [key]: names.join() });
  return (
    <Card className="builder">
      <Segments
        label={t("View", "视图")}
        choices={SHAPES.map((value) => ({ value, label: WORDS[value][0] }))}
        value={shape}
        onChange={(show) => view.address.set({ show })}
      />
      <Chooser
        label={t("Metrics", "指标")}
        options={metricOptions(site)}
        chosen={metrics.map(({ name }) => name)}
        onChange={choose("metrics")}
      />
      <Chooser
        label={byLabel}
        options={splits}
        chosen={by}
        isSingle={shape !== "table" && shape !== "overview"}
        onChange={choose("by")}
      />
      {acrossLabel && (
        <Chooser
          label={acrossLabel}
          options={splits.filter(({ value }) => !by.includes(value))}
          chosen={across ? [across] : []}
          isSingle
          onChange={choose("across")}
        />
      )}
    </Card>
  );
}

/** First the dimension is chosen, and then its values. */
function NewFilter({ view, metrics }: { view: ChosenView; metrics: MetricEntry[] }) {
  const site = useSite();
  const [isChoosing, setChoosing] = useState(false);
  const [name, setName] = useState<string>();
  const label = t("Filter", "筛选");
  return (
    <>
      <Button icon={ListFilter} disabled={metrics.length === 0} onClick={() => setChoosing(true)}>
        {label}
      </Button>
      {isChoosing && (
        <ChoicePanel
          label={label}
          options={splitOptions(site, dimensionChoices(site, metrics))}
          chosen={[]}
          isSingle
          onChange={([chosen]) => setName(chosen)}
          onClose={() => setChoosing(false)}
        />
      )}
      {name && <ValuePanel {...{ name, view, metrics }} onClose={() => setName(undefined)} />}
    </>
  );
}
