import "./annotate.css";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Empty } from "../../kit/Empty";
import { NO_FIELD_COLOUR } from "../../kit/FieldTag";
import { Loaded } from "../../kit/Loaded";
import { Split } from "../../kit/Split";
import type { Choice, Mark, PagePick, Span } from "../../page-view";
import { AddField } from "../../shell/AddField";
import { Can } from "../../shell/access";
import { NotLearnt } from "../../shell/NotLearnt";
import { PagePane } from "../../shell/PagePane";
import { navigate, tabAddress, useParameter } from "../../shell/routing";
import { usePageSet, useProject } from "../../shell/scopes";
import { session } from "../../shell/session";
import { type CurrentPage, useCurrentPage } from "../../shell/useCurrentPage";
import * as api from "./api";
import { Editor } from "./Editor";
import type { PageLink } from "./marks";
import { type Offers, useOffers, Waiting } from "./Offers";
import { Settle } from "./Settle";
import { ownOpinion } from "./Standing";
import { Team } from "./Team";
import { Transfer } from "./Transfer";

const STRESSED = ["stressed"] as const;

export function AnnotateScreen() {
  const [view] = useParameter("view");
  if (!usePageSet().pageSet.page_count) return <NotLearnt />;
  return view === "team" ? <Team /> : <WithPages />;
}

function WithPages() {
  return <Loaded resource={useCurrentPage()}>{(page) => <Bench page={page} />}</Loaded>;
}

function Bench({ page }: { page: CurrentPage }) {
  const { fields } = useProject();
  const offers = useOffers(page.id);
  const [imports, setImports] = useState(0);
  const [revision, setRevision] = useState(0);
  const [pick, setPick] = useState<PagePick | null>(null);
  const [shown, setShown] = useState({ marks: [] as Mark[], stressed: [] as Mark[] });
  const [goal, setGoal] = useState<Span | null>(null);
  const left = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    setPick(null);
    setGoal(null);
    setShown({ marks: [], stressed: [] });
    // The arrow keys then work at once, unless the user is at the controls that turn the pages.
    if (left.current?.querySelector(".bar:focus-within")) return;
    left.current?.querySelector<HTMLElement>("[role=application]")?.focus();
  }, [page.id]);

  // Stressed copies have no labels, which would hide the text that is to be picked next.
  const marks = useMemo(() => {
    const picked = pick ? [{ ...pick, colour: NO_FIELD_COLOUR }] : [];
    const copies = [...shown.stressed, ...picked].map((m) => ({
      ...m,
      id: STRESSED[0],
      label: "",
    }));
    return [...shown.marks, ...copies];
  }, [shown, pick]);
  const link: PageLink = {
    pick,
    onPick: setPick,
    onMarks: (marks, stressed) => setShown({ marks, stressed }),
    onShow: setGoal,
  };

  return (
    <Split label="Width of the page" initial={58}>
      <div ref={left} class="pane">
        <PagePane
          page={page}
          marks={marks}
          activeIds={STRESSED}
          scrollTo={goal}
          notice={offers.reason && <p class="offer-reason clip">Why this page? {offers.reason}</p>}
          onPick={(picked) => setPick(withAddressesFirst(picked))}
        />
      </div>
      <section class="pane" aria-label="Annotation">
        <Transfer stamp={revision} onImported={() => setImports((count) => count + 1)} />
        <Waiting offers={offers} />
        {fields.length ? (
          <Beside
            key={`${page.id} ${imports}`}
            page={page.id}
            offers={offers}
            onStored={setRevision}
            {...link}
          />
        ) : (
          <NoFields />
        )}
      </section>
    </Split>
  );
}

/** A link's address is wanted more often than the whole text around it. */
function withAddressesFirst(pick: PagePick): PagePick {
  const isText = ({ kind }: Choice) => Number(kind !== "link" && kind !== "image");
  return { ...pick, alternatives: pick.alternatives.toSorted((a, b) => isText(a) - isText(b)) };
}

function NoFields() {
  const add = (
    <Can ability="edit">
      <AddField look="primary" />
    </Can>
  );
  return (
    <Empty icon="tag" title="What should come out of this page?" actions={add}>
      An annotation is a page's true records. An editor adds the fields, or imports a file with a{" "}
      <code>page</code> column and a column for each field.
    </Empty>
  );
}

/** A second opinion is given blind: it stands in the annotation's place until both are confirmed. */
function kindFor(work: api.Work): api.Kind {
  const own = ownOpinion(work);
  const isOwed = own && (own.state === "started" || !own.compared);
  return isOwed && work.author !== session().user ? "opinion" : "annotation";
}

interface BesideProps extends PageLink {
  page: number;
  offers: Offers;
  onStored: (revision: number) => void;
}

function Beside({ page, ...rest }: BesideProps) {
  const { pageSet } = usePageSet();
  const [opinion] = useParameter("opinion");
  const [chosen, choose] = useState<api.Kind>();
  const own = useResource(async () => {
    const work = await api.getWork(page);
    const kind = chosen ?? kindFor(work);
    return { work, kind, opinion, annotation: await api.load(kind, page) };
  }, [opinion, chosen]);
  const leave = () => navigate(tabAddress(pageSet, "annotate", page));
  return (
    <Loaded resource={own}>
      {({ opinion, ...loaded }) =>
        loaded.work.opinions.some(({ id }) => String(id) === opinion) ? (
          <Settle page={page} opinion={Number(opinion)} link={rest} onDone={leave} />
        ) : (
          <Editor key={loaded.kind} {...loaded} {...rest} onTurn={choose} />
        )
      }
    </Loaded>
  );
}
