import { expect, test } from "vitest";
import { createProject, model } from "../support/project.js";

test("sizes and skewed keys are found on any engine, which says what it cannot measure", async () => {
  const scans = Array.from({ length: 51_000 }, (_, at) => `${at},${at < 1000 ? `P${at}` : ""}`);
  const project = createProject({
    "sources/scans.yaml": "key: [id]\ncolumns: { id: integer, parcel: text }",
    "inbox/scans/a.csv": ["id,parcel", ...scans].join("\n"),
    "models/dws/parcels.sql": model(
      "slice: [parcel]\ninputs: { dwd.scans: parcel }",
      "select parcel, count(*) as scans from dwd.scans group by parcel",
    ),
  });
  await project.deliver();
  const scansUse = (await project.usage()).find(({ name }) => name === "dwd.scans");
  expect(scansUse).toMatchObject({ rows: 51_000, models: { 30: 1 } });
  expect(scansUse.bytes).toBeGreaterThan(1000);

  expect(await project.advise()).toMatchObject({
    advice: [{ subject: "dws.parcels", evidence: { en: expect.stringMatching(/^parcel = NULL/) } }],
    unmeasured: project.engine ? ["join", "memory"] : [],
  });
});
