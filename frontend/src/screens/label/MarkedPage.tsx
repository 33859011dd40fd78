import { useContext, useMemo } from "preact/hooks";
import type { Draft } from "../../api/types";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { FieldNames } from "../../kit/FieldTag";
import { PagePane } from "../../shell/PagePane";
import type { CurrentPage } from "../../shell/useCurrentPage";
import { type Group, getValues } from "./api";
import { marksAt, marksOf } from "./marks";
import { useLitSpot, useSelectedSpot, useSpotControls } from "./Spotlight";
import { STATUS_TONES, StatusBadge } from "./StatusBadge";

/** The best-ranked groups are tinted before they have a field. More would bury the page. */
const GROUPS_TINTED = 40;

interface Props {
  page: CurrentPage;
  draft: Draft;
  groups: Group[];
}

export function MarkedPage({ page, draft, groups }: Props) {
  const names = useContext(FieldNames);
  const { hover, select } = useSpotControls();
  const [lit, selected] = [useLitSpot(), useSelectedSpot()];
  const { data, error } = useResource(() => getValues(page.id), [page.id, draft.revision]);
  const values = data?.page === page.id ? data : undefined;

  const every = useMemo(() => (values ? marksOf(values, names) : []), [values, names]);
  const usual = useMemo(() => {
    const likely = groups.filter((group) => !group.folded).slice(0, GROUPS_TINTED);
    const tinted = new Set(likely.map((group) => group.name));
    return every.filter((mark) => mark.labelled || tinted.has(mark.group));
  }, [every, groups]);
  const active = useMemo(() => marksAt(every, lit), [every, lit]);
  const marks = useMemo(() => {
    const both = new Set([...usual, ...active]);
    return both.size === usual.length ? usual : [...both];
  }, [usual, active]);
  const scrollTo = useMemo(() => marksAt(every, selected)[0], [every, selected]);

  function spotOf(id: string | null) {
    const mark = every.find((each) => each.id === id);
    return mark ? { groups: [mark.group], place: mark.place } : null;
  }

  const tone = values ? STATUS_TONES[values.status] : "danger";
  const problem = error ?? values?.reason;
  return (
    <PagePane
      page={page}
      badge={values && <StatusBadge status={values.status} />}
      notice={problem && <Banner tone={tone}>{problem}</Banner>}
      marks={marks}
      activeIds={active.map((mark) => mark.id)}
      scrollTo={scrollTo}
      onHover={(id) => hover(spotOf(id))}
      onPick={({ markId }) => select(spotOf(markId))}
    />
  );
}
