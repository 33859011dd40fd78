import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Empty } from "../../kit/Empty";
import { count, number } from "../../kit/format";
import { Icon, IconButton } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { Pager } from "../../kit/Pager";
import { DeleteButton } from "../../kit/RenameDelete";
import { Segments } from "../../kit/Segments";
import { useAction } from "../../kit/useAction";
import { Can } from "../../shell/access";
import { tabAddress, useChoice } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { Agreement } from "./Agreement";
import { Assign } from "./Assign";
import * as api from "./api";
import { History } from "./History";
import { StateBadge, settleAddress } from "./Standing";

const STAGES: Record<api.Stage, string> = {
  all: "All",
  mine: "Waiting for me",
  open: "Under way",
  confirmed: "To approve",
  differing: "To settle",
  returned: "Returned",
  approved: "Approved",
};
const PAGES_SHOWN = 50;

/** Who annotates which page, how far each has come, and how well people agree. */
export function Team() {
  const { pageSet } = usePageSet();
  const [stage, setStage] = useChoice("stage", STAGES);
  const [offset, setOffset] = useState(0);
  const [assigning, setAssigning] = useState(false);
  const team = useResource(async () => {
    const window = { stage, offset, limit: PAGES_SHOWN };
    const [progress, work] = await Promise.all([
      api.getProgress(pageSet.id),
      api.listWork(pageSet.id, window),
    ]);
    return { ...progress, work };
  }, [stage, offset]);
  const captions = Object.entries(STAGES).map(([name, caption]) => [
    name,
    `${caption} · ${number(team.data?.stages[name] ?? 0)}`,
  ]);

  return (
    <div class="sheet">
      <div class="row wrap">
        <h2 class="fill">
          {number(pageSet.annotation_count)} of {count(pageSet.page_count, "page")} annotated
        </h2>
        <a class="button" href={tabAddress(pageSet, "annotate")}>
          Back to the pages
        </a>
        <Can ability="review">
          <button type="button" class="button primary" onClick={() => setAssigning(true)}>
            <Icon name="user" />
            Assign pages
          </button>
        </Can>
      </div>
      {assigning && <Assign onAssigned={team.reload} onClose={() => setAssigning(false)} />}
      <div class="row wrap">
        <Segments
          label="Stage"
          options={Object.fromEntries(captions)}
          value={stage}
          onChange={(next) => {
            setOffset(0);
            setStage(next);
          }}
        />
        <span class="push" />
        <Pager
          noun="pages"
          offset={offset}
          size={PAGES_SHOWN}
          total={team.data?.work.count ?? 0}
          onChange={setOffset}
        />
      </div>
      <Loaded resource={team}>
        {({ work, agreement }) => (
          <div class="with-aside">
            <section class="card">
              {work.results.length ? (
                <WorkTable pages={work.results} stage={stage} onChange={team.reload} />
              ) : (
                <Empty icon="page" title="No page is at this stage">
                  A page is listed here once it is assigned, or someone has begun it.
                </Empty>
              )}
            </section>
            <div class="stack">
              <section class="card">
                <h2 class="bar">
                  Agreement{agreement.pages > 0 && ` on ${count(agreement.pages, "page")}`}
                </h2>
                {agreement.pages ? (
                  <Agreement fields={agreement.by_field} />
                ) : (
                  <p class="padded muted">
                    Assign some pages for a second opinion to see how far two people agree.
                  </p>
                )}
              </section>
              <History stamp={work} onMoved={team.reload} />
            </div>
          </div>
        )}
      </Loaded>
    </div>
  );
}

interface TableProps {
  pages: api.Work[];
  stage: api.Stage;
  onChange: () => Promise<void>;
}

function WorkTable({ pages, stage, onChange }: TableProps) {
  const { pageSet } = usePageSet();
  const [takeBack] = useAction((id: number) => api.unassign(id).then(onChange));
  const order = stage === "mine" || stage === "confirmed" ? `&order=${stage}` : "";
  return (
    <table class="table work" aria-label="Pages">
      <thead>
        <tr>
          <th>Page</th>
          <th>Annotator</th>
          <th>State</th>
          <th>Second opinions</th>
        </tr>
      </thead>
      <tbody>
        {pages.map(({ page, name, assignment, assignee, author, state, comment, opinions }) => (
          <tr key={page}>
            <td class="wide clip">
              <a href={tabAddress(pageSet, "annotate", page) + order}>{name}</a>
            </td>
            <td class="tight">
              <span class="row">
                {assignee && author && assignee !== author
                  ? `${author}, for ${assignee}`
                  : (assignee ?? author)}
                {assignment !== null && (
                  <Can ability="review">
                    <IconButton
                      icon="close"
                      label={`Take ${name} back from ${assignee}`}
                      onClick={() => takeBack(assignment)}
                    />
                  </Can>
                )}
              </span>
            </td>
            <td class="tight" title={comment ?? undefined}>
              <StateBadge state={state} />
            </td>
            <td class="tight">
              {opinions.map((opinion) => (
                <Opinion key={opinion.id} {...{ page, opinion, onChange }} />
              ))}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface OpinionProps {
  page: number;
  opinion: api.Work["opinions"][number];
  onChange: () => Promise<void>;
}

function Opinion({
  page,
  opinion: { id, author, state, differences, settled },
  onChange,
}: OpinionProps) {
  const { pageSet } = usePageSet();
  return (
    <span class="row">
      {author}
      {differences === null ? (
        <span class="muted">{state === "started" ? "has yet to confirm" : "has confirmed"}</span>
      ) : (
        <a href={settleAddress(pageSet, page, id)}>
          {settled ? "settled" : differences ? count(differences, "difference") : "agrees"}
        </a>
      )}
      <Can ability="review">
        <span class="push">
          <DeleteButton
            name={`the second opinion of ${author}`}
            consequence="Its records go, and it no longer counts towards the agreement. History can undo that."
            onDelete={() => api.removeOpinion(id).then(onChange)}
          />
        </span>
      </Can>
    </span>
  );
}
