// One word, colour and sign for each state that the server names.
import {
  Ban,
  Check,
  Clock,
  LoaderCircle,
  type LucideIcon,
  Pause,
  TriangleAlert,
  X,
} from "lucide-react";
import { Badge, type Tone } from "../design/surfaces.js";
import { t } from "../language/language.js";

export interface Look {
  label: string;
  tone: Tone;
  icon: LucideIcon;
}

const LOOKS: Record<string, Look> = {
  queued: { label: t("Queued", "排队中"), tone: "neutral", icon: Clock },
  running: { label: t("Running", "运行中"), tone: "info", icon: LoaderCircle },
  succeeded: { label: t("Succeeded", "成功"), tone: "good", icon: Check },
  failed: { label: t("Failed", "失败"), tone: "bad", icon: X },
  timed_out: { label: t("Timed out", "超时"), tone: "bad", icon: Clock },
  interrupted: { label: t("Interrupted", "已中断"), tone: "warning", icon: Pause },
  cancelled: { label: t("Cancelled", "已取消"), tone: "neutral", icon: Ban },
  current: { label: t("Up to date", "最新"), tone: "good", icon: Check },
  mistake: { label: t("Mistake", "配置错误"), tone: "bad", icon: X },
  failing: { label: t("Failing", "失败"), tone: "bad", icon: X },
  held: { label: t("Held", "已拦截"), tone: "bad", icon: Pause },
  stale: { label: t("Stale", "待更新"), tone: "warning", icon: Clock },
  waiting: { label: t("Waiting", "等待中"), tone: "info", icon: Clock },
  warning: { label: t("Warning", "警告"), tone: "warning", icon: TriangleAlert },
  pending: { label: t("Pending", "待发布"), tone: "info", icon: Clock },
  admitted: { label: t("Published", "已发布"), tone: "good", icon: Check },
  withdrawn: { label: t("Withdrawn", "已撤回"), tone: "neutral", icon: Ban },
  passed: { label: t("Passed", "通过"), tone: "good", icon: Check },
  green: { label: t("Green", "绿灯"), tone: "good", icon: Check },
  amber: { label: t("Amber", "黄灯"), tone: "warning", icon: TriangleAlert },
  red: { label: t("Red", "红灯"), tone: "bad", icon: X },
  sent: { label: t("Sent", "已送达"), tone: "good", icon: Check },
  done: { label: t("Done", "完成"), tone: "good", icon: Check },
  refused: { label: t("Refused", "被拒绝"), tone: "warning", icon: Ban },
};

export function lookOf(state: string): Look {
  return LOOKS[state] ?? { label: state, tone: "neutral", icon: Clock };
}

export function State({ state }: { state: string }) {
  const { label, tone, icon: Icon } = lookOf(state);
  return (
    <Badge tone={tone}>
      <Icon aria-hidden />
      {label}
    </Badge>
  );
}
