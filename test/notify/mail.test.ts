import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import tls from "node:tls";
import { generate } from "selfsigned";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { PartialDeliveryError } from "../../src/notify/message.js";
import { startMailServer } from "../support/channels.js";
import { ALERT, ALERT_TEXT, errorOf, sendTo, shortenTimeLimits } from "./support.js";

const login = { user: "bot@depot.example", password: "p@ss/w:rd#100%" };
const to = ["li@depot.example", "wu@depot.example"];
const at = (url: string) => ({ type: "mail", url, from: "仓库 <bot@depot.example>", to });

test("an alert arrives as text, after a login", async () => {
  const { url, received } = await startMailServer({ login });
  await sendTo(at(url.replace("127.0.0.1", "localhost")));
  expect(received).toMatchObject([{ recipients: to, subject: ALERT.title, html: undefined }]);
  expect(received[0].text.trimEnd()).toBe(ALERT_TEXT);
});

test("a report has a table, in which data stays text", async () => {
  const { url, received } = await startMailServer();
  const data = '<img src="x">&';
  const table = { headings: [data, "件量"], rows: [[data, "1,200"]] };
  await sendTo(at(url), { kind: "report", title: data, lines: [data], table, advice: data });
  const [{ html, text }] = received;
  expect(html).not.toContain("<img");
  expect(html.match(/&#60;img src=&#34;x&#34;&#62;&#38;/g)).toHaveLength(5);
  expect(html).toContain('right">1,200</td>');
  expect(text).toContain(`${data} | 件量\n${data} | 1,200`);
});

test("a huge report is cut alike in its text and its table", async () => {
  const { url, received } = await startMailServer();
  const rows = Array(900).fill(["x".repeat(200)]);
  await sendTo(at(url), { table: { headings: ["site"], rows } });
  const [{ html, text }] = received;
  const omission = `Left out: ${900 - html.match(/<td/g).length} more rows.`;
  expect(html).toContain(omission);
  expect(text).toContain(omission);
});

test("a title adds no header", async () => {
  const { url, received } = await startMailServer();
  await sendTo(at(url), { title: "告警\r\nCc: other@depot.example" });
  expect(received[0].subject).toBe("告警\\r\\nCc: other@depot.example");
  expect(received[0].headerNames).not.toContain("cc");
});

test("only a repeat has the same Message-ID", async () => {
  const { url, received } = await startMailServer();
  for (const id of ["one", "one", "two"]) {
    await sendTo(at(url), { id });
  }
  const [first, repeat, other] = received.map(({ messageId }) => messageId);
  expect(repeat).toBe(first);
  expect(other).not.toBe(first);
});

test("a refused recipient is named, and the others get the mail", async () => {
  const { url, received } = await startMailServer({ refused: { [to[1]]: 550 } });
  const error = await errorOf(sendTo(at(url)));
  expect(error).toBeInstanceOf(PartialDeliveryError);
  expect(error.message).toContain(`refuses "${to[1]}" (550 Address refused)`);
  expect(received).toMatchObject([{ recipients: [to[0]] }]);
});

test.each([
  [{ [to[0]]: 550, [to[1]]: 550 }, "the channel's to"],
  [{ [to[0]]: 451, [to[1]]: 451 }, "a later attempt"],
  [{ "bot@depot.example": 553 }, "the channel's from"],
])("the refusal %j has its remedy", async (refused, remedy) => {
  const { url } = await startMailServer({ refused });
  const error = await errorOf(sendTo(at(url)));
  expect(error).not.toBeInstanceOf(PartialDeliveryError);
  expect(error.remedy).toContain(remedy);
});

test("a wrong password is not repeated, and a missing one is explained", async () => {
  const { url } = await startMailServer({ login });
  const wrong = await errorOf(sendTo(at(url.replace("100", "200"))));
  expect(wrong.message).toContain("535 No user with the password ***)");
  expect(wrong.remedy).toContain("user and password");
  const missing = await errorOf(sendTo(at(url.replace(/\/\/.*@/, "//"))));
  expect(missing.remedy).toContain("user and password");
});

test("a silent server is given up, and the connection is closed", async () => {
  shortenTimeLimits();
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const closed = once(server, "connection").then(([socket]) => once(socket.resume(), "close"));
  const { port } = server.address() as AddressInfo;
  const error = await errorOf(sendTo(at(`smtp://127.0.0.1:${port}`)));
  expect(error.message).toContain("does not finish within");
  await closed;
});

describe("encryption", () => {
  // It is this machine too, but is not among the addresses that are trusted as such.
  const host = "127.0.0.2";
  let keys: { key: string; cert: string };

  beforeAll(async () => {
    const ipAddress = { type: 7, ip: host } as const;
    const made = await generate([{ name: "commonName", value: "mail" }], {
      algorithm: "sha256",
      extensions: [{ name: "subjectAltName", altNames: [ipAddress] }],
    });
    keys = { key: made.private, cert: made.cert };
  });

  function trustCertificate() {
    const { connect } = tls;
    const spy = vi.spyOn(tls, "connect").mockImplementation((options, listener) => {
      return connect({ ...options, ca: keys.cert }, listener);
    });
    onTestFinished(() => spy.mockRestore());
  }

  test("a server without it never sees the password", async () => {
    const { url, passwordsSeen } = await startMailServer({ host, login });
    const error = await errorOf(sendTo(at(url)));
    expect(error.remedy).toContain("never sent unencrypted");
    expect(passwordsSeen).toEqual([]);
  });

  test("is not needed where there is no password", async () => {
    const { url, received } = await startMailServer({ host });
    await sendTo(at(url));
    expect(received).toMatchObject([{ isEncrypted: false }]);
  });

  test.each([false, true])("needs a trusted certificate (smtps: %s)", async (secure) => {
    const server = await startMailServer({ host, login, tls: { ...keys, secure } });
    const error = await errorOf(sendTo(at(server.url)));
    expect(error.remedy).toContain("NODE_EXTRA_CA_CERTS");
    expect(server.passwordsSeen).toEqual([]);
    trustCertificate();
    await sendTo(at(server.url));
    expect(server.received).toMatchObject([{ isEncrypted: true }]);
  });

  test("a relay on loopback may sign its own certificate", async () => {
    const { url, received } = await startMailServer({ login, tls: keys });
    await sendTo(at(url));
    expect(received).toMatchObject([{ isEncrypted: true }]);
  });
});
