import { useState } from "preact/hooks";
import * as api from "../../api/endpoints";
import type { Draft } from "../../api/types";
import { own } from "../../kit/own";
import { messageOf, notifyError } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { editDraft, getRecords, sendAnswer, sendPick, travel } from "../label/api";
import { acceptProposals, type Cell, type Sample, type Site } from "./api";

export type Corrections = ReturnType<typeof useCorrections>;

/** The changes to a draft that the grid offers. Each is made to the revision that it shows. */
export function useCorrections(sites: Site[], reload: () => Promise<void>) {
  const [last, setLast] = useState<{ summary: string; draft: Draft }>();
  const [error, setError] = useState("");
  const [change, busy] = useAction(
    async (summary: string, send: () => Promise<Draft>) => {
      setError("");
      try {
        const draft = await send();
        setLast(summary ? { summary, draft } : undefined);
      } finally {
        await reload();
      }
    },
    // A toast would lie behind an open dialog.
    (failure) =>
      document.querySelector("dialog[open]") ? setError(messageOf(failure)) : notifyError(failure),
  );
  const seen = (site: Site) => ({ revision: site.revision ?? undefined });

  const take = (site: Site, { field }: Cell, { page, span }: Sample) =>
    change(`Corrected ${field} on ${site.name}.`, async () => {
      // In a page of one record, the new value takes the place of the old.
      const { records } = await getRecords(page);
      const [old, ...more] = records
        .flatMap(Object.entries)
        .flatMap(([name, values]) => (name === field ? values : []));
      const isReplaced =
        span && old && !more.length && (old.span.end <= span.start || span.end <= old.span.start);
      const picks = { right: span ?? undefined, wrong: isReplaced ? old.span : undefined };
      return sendPick(site.page_set, { page, field, ...picks, ...seen(site) });
    });

  const keep = (site: Site, { field, doubt, doubted_record, samples: [sample] }: Cell) =>
    change(`Kept ${field} on ${site.name}.`, () => {
      if (!doubt || !sample)
        return acceptProposals(site.page_set, { names: [field], ...seen(site) });
      const place = { page: sample.page, field, record: doubted_record };
      return sendAnswer(site.page_set, { ...place, answer: "keep", ...seen(site) });
    });

  const leaveEmpty = (site: Site, { field }: Cell) =>
    change(`Left ${field} empty on ${site.name}.`, async () => {
      const { labels, site_fields } = await api.drafts.get(site.page_set);
      const site_changes = own(site_fields, field)?.constant
        ? { [field]: { constant: null } }
        : undefined;
      return editDraft(site.page_set, {
        labels: { ...labels, [field]: [] },
        site_changes,
        ...seen(site),
      });
    });

  /** What the text that was not understood means, or with no text, the field's constant. */
  const mean = (site: Site, { field, unread }: Cell, meaning: string) =>
    change(`Corrected ${field} on ${site.name}.`, async () => {
      const { site_fields } = await api.drafts.get(site.page_set);
      const value_map = [...(own(site_fields, field)?.value_map ?? []), [unread, meaning]];
      const site_changes = { [field]: unread ? { value_map } : { constant: meaning } };
      return editDraft(site.page_set, { site_changes, ...seen(site) });
    });

  const undo = () =>
    last &&
    change("", () => travel(last.draft.page_set, "undo", { revision: last.draft.revision }));

  const isLatest = sites.some(
    (s) => s.page_set === last?.draft.page_set && s.revision === last.draft.revision,
  );
  const shown = isLatest && last && { summary: last.summary, pageSet: last.draft.page_set };
  return { take, keep, mean, leaveEmpty, undo, busy, error, last: shown || undefined };
}
