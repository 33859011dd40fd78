import { useState } from "preact/hooks";
import * as api from "../../api/endpoints";
import { useResource } from "../../api/useResource";
import { count } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { useAction } from "../../kit/useAction";
import { JobStatus } from "../../shell/JobStatus";
import { LearntFrom } from "../../shell/LearntFrom";
import { tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { getLearners, type Options, startLearning } from "./api";
import { Parameters } from "./Parameters";

const LEARNERS: Record<string, { summary: string; hasParameters: boolean }> = {
  nested: {
    summary: "Follows the nesting of elements. Best on unseen pages.",
    hasParameters: false,
  },
  trinity: { summary: "Splits all pages around what they share.", hasParameters: true },
  pairwise: { summary: "Compares two pages only. Finds no lists.", hasParameters: true },
};

interface Props {
  chosen: number[];
  onClearChosen: () => void;
}

export function LearnCard(props: Props) {
  const { pageSet } = usePageSet();
  const start = useResource(async () => {
    const offered = await getLearners();
    const draft = pageSet.has_draft ? await api.drafts.get(pageSet.id) : undefined;
    return { offered, learner: draft?.learner ?? offered.default, options: draft?.options ?? {} };
  }, []);
  return (
    <section class="card">
      <div class="bar">
        <h2>Learn the template</h2>
      </div>
      <Loaded resource={start}>{(data) => <LearnForm {...props} {...data} />}</Loaded>
    </section>
  );
}

interface FormProps extends Props {
  offered: { learners: string[]; default: string };
  learner: string;
  options: Options;
}

function LearnForm({ chosen, onClearChosen, offered, ...initial }: FormProps) {
  const { pageSet, activeJob, followJob } = usePageSet();
  const [learner, setLearner] = useState(initial.learner);
  const [options, setOptions] = useState(initial.options);
  const hasParameters = LEARNERS[learner]?.hasParameters;
  const [learn, busy] = useAction(async () => {
    const job = await startLearning(pageSet.id, {
      learner,
      options: hasParameters ? options : undefined,
      pages: chosen.length ? chosen : undefined,
    });
    followJob(job);
  });

  return (
    <form
      class="stack padded"
      onSubmit={(event) => {
        event.preventDefault();
        learn();
      }}
    >
      <fieldset class="learners" aria-label="Learner">
        {offered.learners.map((name) => (
          <label key={name} class="learner">
            <input
              type="radio"
              name="learner"
              checked={name === learner}
              onChange={() => setLearner(name)}
            />
            <span class="row">
              <strong>{name}</strong>
              {name === offered.default && <span class="hint">default</span>}
            </span>
            <span class="hint">{LEARNERS[name]?.summary}</span>
          </label>
        ))}
      </fieldset>
      {hasParameters && <Parameters options={options} onChange={setOptions} />}
      {chosen.length ? (
        <p class="row">
          Learns from the {count(chosen.length, "page")} that you ticked.
          <button type="button" class="button quiet push" onClick={onClearChosen}>
            Clear
          </button>
        </p>
      ) : (
        <p class="muted">Learns from a varied sample of the pages, unless you tick some.</p>
      )}
      <button
        type="submit"
        class={pageSet.has_draft ? "button large" : "button large primary"}
        disabled={busy || activeJob !== null || !pageSet.page_count}
      >
        <Icon name="spark" />
        {pageSet.has_draft ? "Learn again" : "Learn"}
      </button>
      <JobStatus />
      {pageSet.has_draft && !activeJob && <LearntFrom />}
      {pageSet.has_draft && !activeJob && (
        <a class="button large primary" href={tabAddress(pageSet, "label")}>
          Label the groups
          <Icon name="right" />
        </a>
      )}
    </form>
  );
}
