import type { Destination, Kind } from "./api";

export type Group = "records" | "alerts";

export const KINDS: Record<Kind, { group: Group; title: string; about: string }> = {
  address: {
    group: "records",
    title: "Stable address",
    about: "The newest table as CSV, JSONL or xlsx, for a spreadsheet or pandas.",
  },
  webhook: {
    group: "records",
    title: "Webhook",
    about: "The whole table, then each update’s changes, as signed JSON.",
  },
  database: {
    group: "records",
    title: "Database table",
    about: "A row for each key, in PostgreSQL or SQLite.",
  },
  mail_alert: { group: "alerts", title: "Mail", about: "A short mail, with a link." },
  webhook_alert: {
    group: "alerts",
    title: "Chat or webhook",
    about: "Signed JSON, whose “text” a chat’s incoming webhook shows.",
  },
};

export const EVENTS: Record<Destination["events"][number], string> = {
  drift: "Drift",
  failure: "A failed fetch, run or delivery",
  new: "New records",
  changed: "Changed records",
  gone: "Records that are gone",
};

export const isWebhook = (kind: Kind) => kind === "webhook" || kind === "webhook_alert";
