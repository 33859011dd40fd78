/** A project's kind: choosing one, and being offered the one that its pages look like. */
import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { Dialog } from "../../kit/Dialog";
import { FileButton } from "../../kit/FileButton";
import { useAction } from "../../kit/useAction";
import { useCan } from "../../shell/access";
import { isActive, useProject } from "../../shell/scopes";
import {
  getSite,
  type KindChoice,
  learnSets,
  listKinds,
  removeKind,
  type Site,
  setKind,
} from "./api";

interface ChooserProps {
  value: KindChoice | null;
  onChange: (value: KindChoice | null) => void;
}

export function KindChooser({ value, onChange }: ChooserProps) {
  const kinds = useResource(listKinds, []).data ?? [];
  const [fileName, setFileName] = useState("");
  const [read] = useAction(async ([file]: File[]) => {
    if (!file) return;
    setFileName(file.name);
    onChange({ file: await file.text() });
  });
  const option = (title: string, hint: string, isChosen: boolean, choice: KindChoice | null) => (
    <label key={title} class="learner">
      <input type="radio" name="kind" checked={isChosen} onChange={() => onChange(choice)} />
      <strong>{title}</strong>
      <span class="hint">{hint}</span>
    </label>
  );
  return (
    <fieldset class="learners" aria-label="Kind">
      {option(
        "No kind",
        "You label the first site. The others are proposed from it.",
        !value,
        null,
      )}
      {kinds.map(({ name, field_names }) =>
        option(name, field_names.join(", "), value?.name === name, { name }),
      )}
      {value?.file !== undefined && option(fileName, "Your own kind", true, value)}
      <div class="row">
        <FileButton onFiles={read}>Use a kind's file…</FileButton>
      </div>
    </fieldset>
  );
}

interface Props {
  current: string | null;
  /** Those that are to be learnt with the kind. */
  pageSets: number[];
  onTaken: () => unknown;
}

function useTaking({ pageSets, onTaken }: Props) {
  const { project, reloadProject } = useProject();
  return async (choice: KindChoice | null) => {
    await (choice ? setKind(project.id, choice) : removeKind(project.id));
    if (choice) await learnSets(project.id, pageSets);
    await Promise.all([reloadProject(), onTaken()]);
  };
}

export function KindButton(props: Props) {
  const { current } = props;
  const take = useTaking(props);
  const [choice, setChoice] = useState<KindChoice | null>();
  if (!useCan("edit")) return current ? <span class="badge">Kind: {current}</span> : null;
  return (
    <>
      <button
        type="button"
        class="button quiet"
        onClick={() => setChoice(current ? { name: current } : null)}
      >
        Kind: {current ?? "none"}
      </button>
      {choice !== undefined && (
        <Dialog
          title="The project's kind"
          action="Use it"
          onSubmit={async () => (choice?.name ?? choice) === current || take(choice)}
          onClose={() => setChoice(undefined)}
        >
          <KindChooser value={choice} onChange={setChoice} />
          <p class="hint">
            Its fields are added, and proposed on each site as that is learnt. No field or label is
            taken away.
          </p>
        </Dialog>
      )}
    </>
  );
}

/** Each costs the server a second or two. */
const SITES_ASKED = 3;

function isBare({ page_count, version, job, cells }: Site): boolean {
  const lacking = cells.filter(({ state }) => state === "not_found" || state === "unknown");
  return page_count > 0 && !version && !isActive(job) && lacking.length * 2 >= cells.length;
}

/** Sites that lack most of their labels may be of a kind that the project has not. */
export function KindOfBareSites({ sites, ...props }: Props & { sites: Site[] }) {
  const bare = sites.filter((site) => isBare(site) && !site.is_stale).slice(0, SITES_ASKED);
  const found = useResource(async () => {
    for (const { page_set, name } of bare) {
      const { looks_like: kind } = await getSite(page_set);
      if (kind && kind !== props.current) return { kind, name };
    }
    return null;
  }, [bare.map(({ page_set }) => page_set).join(), props.current]).data;
  if (!found || !bare.length || found.kind === props.current) return null;
  return <KindHint kind={found.kind} subject={`The pages of ${found.name}`} {...props} />;
}

export function KindHint({ kind, subject, ...props }: Props & { kind: string; subject: string }) {
  const [take, busy] = useAction(useTaking(props));
  const canEdit = useCan("edit");
  const { current } = props;
  const offer = canEdit && !current && (
    <button type="button" class="button" disabled={busy} onClick={() => take({ name: kind })}>
      Use this kind
    </button>
  );
  return (
    <Banner tone={current && current !== kind ? "warn" : "info"} action={offer}>
      {subject} look like <strong>{kind}</strong> pages
      {current && current !== kind ? `, but the project's kind is ${current}.` : "."}
    </Banner>
  );
}
