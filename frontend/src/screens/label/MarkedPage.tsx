import { useContext, useEffect, useMemo, useState } from "preact/hooks";
import type { Draft } from "../../api/types";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { FieldNames } from "../../kit/FieldTag";
import type { Mark, PagePick } from "../../page-view";
import { useCan } from "../../shell/access";
import { PagePane } from "../../shell/PagePane";
import type { CurrentPage } from "../../shell/useCurrentPage";
import { type Extraction, type Group, getValues, type Witness } from "./api";
import { withTwins } from "./groups";
import { greyMarks, marksAt, marksOf } from "./marks";
import { PickMenu } from "./PickMenu";
import { useLitSpot, useSelectedSpot, useSpotControls } from "./Spotlight";
import { STATUS_TONES, StatusBadge } from "./StatusBadge";
import type { Editing } from "./useDraft";

interface Props {
  page: CurrentPage;
  draft: Draft;
  /** Nothing while the page's records load. */
  found?: Extraction;
  error?: string;
  witnesses?: Witness[];
  /** What a typed selector matches. It shows in place of the values. */
  matches?: Mark[];
  groups: Group[];
  editing: Editing;
}

export function MarkedPage(props: Props) {
  const { page, draft, found, error, witnesses, matches, groups, editing } = props;
  const canEdit = useCan("edit");
  const [pick, setPick] = useState<PagePick | null>(null);
  const [pickedIn, setPickedIn] = useState<number>();
  useEffect(() => setPick(null), [page.id]);
  const names = useContext(FieldNames);
  const { hover, select } = useSpotControls();
  const [lit, selected] = [useLitSpot(), useSelectedSpot()];
  const all = useResource(() => getValues(page.id), [page.id, groups]).data;
  const values = all?.page === page.id ? all.values : undefined;

  const grey = useMemo(() => greyMarks(page.id, values ?? [], groups), [values, groups]);
  const every = useMemo(
    () => (found ? marksOf(found, grey, witnesses ?? [], names) : []),
    [found, grey, witnesses, names],
  );
  const usual = useMemo(() => {
    // Only the likely groups are tinted before they have a field. More would bury the page.
    const tinted = new Set(groups.filter((group) => group.likely).flatMap(withTwins));
    return every.filter((mark) => mark.labelled || (tinted.has(mark.group) && !mark.isAside));
  }, [every, groups]);
  const active = useMemo(() => marksAt(every, lit), [every, lit]);
  const marks = useMemo(() => {
    const both = new Set([...usual, ...active]);
    return both.size === usual.length ? usual : [...both];
  }, [usual, active]);
  // A page opens at its first doubt or its data, not at the site's navigation.
  const opening = useMemo(() => {
    const best = groups.find((group) => !group.folded && !group.attribute);
    const column = best ? withTwins(best) : [];
    return (
      every.find((mark) => mark.isDoubted) ??
      every.find((mark) => mark.labelled) ??
      every.find((mark) => column.includes(mark.group))
    );
  }, [page.id, !found, !values, !groups.length]);
  // Records that are read again must not move the page that someone is working in.
  const chosen = useMemo(() => marksAt(every, selected)[0], [selected, opening]);
  const scrollTo = chosen ?? (pickedIn === page.id ? null : opening);

  function spotOf(id: string | null) {
    const mark = every.find((each) => each.id === id);
    return mark ? { groups: [mark.group], place: mark.place } : null;
  }

  const tone = found ? STATUS_TONES[found.status] : "danger";
  const problem = error ?? (found?.doubts.length ? null : found?.reason); // Doubts have a list.
  const isLabelled = Object.keys(draft.labels).length > 0;
  const agree = canEdit && isLabelled && found?.status === "rejected" && !found.older_design && (
    <button
      type="button"
      class="button"
      onClick={() => editing.answer({ page: page.id, answer: "no_records" })}
    >
      No records on this page
    </button>
  );
  return (
    <>
      <PagePane
        page={page}
        badge={found && <StatusBadge status={found.status} />}
        notice={
          <>
            {problem && (
              <Banner tone={tone} action={agree}>
                {problem}
              </Banner>
            )}
            {found?.older_design && (
              <Banner tone="info">
                This page has an older design, which the current version still reads. Label on a
                page of the new design.
              </Banner>
            )}
          </>
        }
        marks={matches ?? marks}
        activeIds={(matches?.slice(0, 1) ?? active).map((mark) => mark.id)}
        scrollTo={matches?.[0] ?? scrollTo}
        revealsGoal={false}
        offersGoal={Boolean(matches?.length) || (scrollTo === chosen && selected !== null)}
        onHover={(id) => hover(spotOf(id))}
        onPick={(picked) => {
          select(spotOf(picked.markId));
          setPickedIn(page.id);
          if (canEdit) setPick(picked);
        }}
      />
      {pick && (
        <PickMenu
          key={`${pick.start} ${pick.end}`}
          pick={pick}
          marks={every}
          groups={groups}
          labels={editing.labels}
          onSend={(picked) => editing.pick(page.id, picked)}
          onClose={() => setPick((open) => (open === pick ? null : open))}
        />
      )}
    </>
  );
}
