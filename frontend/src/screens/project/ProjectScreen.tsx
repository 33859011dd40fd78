import "./project.css";
import { useState } from "preact/hooks";
import * as api from "../../api/endpoints";
import type { PageSet, Schemas } from "../../api/types";
import { useResource } from "../../api/useResource";
import { NameDialog } from "../../kit/Dialog";
import { Empty } from "../../kit/Empty";
import { FieldTag } from "../../kit/FieldTag";
import { count, number } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { AddField } from "../../shell/AddField";
import { Can, useCan } from "../../shell/access";
import { navigate, projectAddress, tabAddress } from "../../shell/routing";
import { isActive, useProject } from "../../shell/scopes";
import { type Health, listHealth } from "../health/api";
import { runAddress } from "../runs/address";
import {
  archiveAddress,
  createPageSet,
  listWaiting,
  removeField,
  removePageSet,
  removeProject,
  renameField,
  renamePageSet,
  renameProject,
} from "./api";
import { Controls } from "./Controls";

export function ProjectScreen() {
  const { project, reloadProject } = useProject();
  return (
    <div class="sheet">
      <div class="row">
        <h1>{project.name}</h1>
        <Can ability="manage">
          <Controls
            kind="projects"
            thing={project}
            onRename={(name) => renameProject(project.id, name).then(reloadProject)}
            onDelete={() => removeProject(project.id).then(() => navigate("/"))}
          />
        </Can>
        {project.role !== "owner" && <span class="badge">Your role: {project.role}</span>}
        <a
          class="button push"
          href={archiveAddress(project.id)}
          download
          title="One file with all of the project, to import here or in another studio"
        >
          <Icon name="download" />
          Export project
        </a>
      </div>
      <div class="with-aside">
        <PageSets />
        <Fields />
      </div>
    </div>
  );
}

function PageSets() {
  const { project } = useProject();
  const pageSets = useResource(() => api.pageSets.list(project.id), []);
  const [naming, setNaming] = useState(false);
  const create = async (name: string) => {
    navigate(tabAddress(await createPageSet(project.id, name), "pages"));
  };
  const canEdit = useCan("edit");
  const add = canEdit && (
    <>
      <a class="button push" href={projectAddress(project.id, "sort")}>
        <Icon name="upload" />
        Upload mixed pages
      </a>
      <button type="button" class="button primary" onClick={() => setNaming(true)}>
        <Icon name="plus" />
        New page set
      </button>
    </>
  );
  return (
    <section class="card">
      <div class="bar">
        <h2>Page sets</h2>
        {Boolean(pageSets.data?.length) && add}
      </div>
      <Loaded resource={pageSets}>
        {(list) =>
          list.length ? (
            <PageSetTable pageSets={list} onChange={pageSets.reload} />
          ) : (
            <Empty icon="folder" title="No page sets yet" actions={add}>
              A page set holds pages that share a template, such as one shop's product pages.{" "}
              {canEdit ? "Make one for each site." : "An editor of the project can add one."}
            </Empty>
          )
        }
      </Loaded>
      {naming && (
        <NameDialog
          title="New page set"
          action="Create"
          hint="Name it after the site and the kind of page. Downloads take this name."
          onSubmit={create}
          onClose={() => setNaming(false)}
        />
      )}
    </section>
  );
}

function PageSetTable({ pageSets, onChange }: { pageSets: PageSet[]; onChange: () => void }) {
  const { project } = useProject();
  const canAnnotate = useCan("annotate");
  const health = useResource(() => listHealth(project.id), []);
  const waiting = useResource<Schemas["Waiting"][]>(
    async () => (canAnnotate ? listWaiting(project.id) : []),
    [],
  );
  const of = <Row extends { page_set: number }>(set: PageSet, rows?: Row[]) =>
    rows?.find(({ page_set }) => page_set === set.id);
  const anyWaits = Boolean(waiting.data?.length);
  return (
    <table class="table">
      <thead>
        <tr>
          <th>Name</th>
          {anyWaits && <th class="number">Waiting for you</th>}
          <th class="number">Pages</th>
          <th class="number">Annotated</th>
          <th>Template</th>
          <td class="tight" />
        </tr>
      </thead>
      <tbody>
        {pageSets.map((set) => (
          <tr key={set.id}>
            <th class="wide clip" scope="row">
              <a href={tabAddress(set, set.has_draft ? "label" : "pages")}>{set.name}</a>
            </th>
            {anyWaits && (
              <td class="number">
                <Waiting pageSet={set} waiting={of(set, waiting.data)} />
              </td>
            )}
            <td class="number">{number(set.page_count)}</td>
            <td class="number">{number(set.annotation_count)}</td>
            <td>
              <div class="row">
                <TemplateState pageSet={set} />
                <Drifted pageSet={set} health={of(set, health.data)} />
              </div>
            </td>
            <td class="tight">
              <Can ability="edit">
                <Controls
                  kind="page-sets"
                  thing={set}
                  stays="The project's fields stay."
                  onRename={(name) => renamePageSet(set.id, name).then(onChange)}
                  onDelete={() => removePageSet(set.id).then(onChange)}
                />
              </Can>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function TemplateState({ pageSet: { latest_job: job, has_draft } }: { pageSet: PageSet }) {
  if (isActive(job)) return <span class="badge warn">{job.title}</span>;
  if (job?.state === "failed") return <span class="badge danger">{job.title} failed</span>;
  return has_draft ? <span class="badge good">Learnt</span> : <span class="badge">Not learnt</span>;
}

function Drifted({ pageSet, health }: { pageSet: PageSet; health?: Health }) {
  const run = health?.runs.find(({ id }) => id === health.run);
  if (!run || health?.state !== "drifted") return null;
  return (
    <a
      class="badge danger"
      href={runAddress(pageSet.project, run)}
      title={`Open run ${run.number}`}
    >
      <Icon name="alert" size={12} />
      Drifted
    </a>
  );
}

function Waiting({ pageSet, waiting }: { pageSet: PageSet; waiting?: Schemas["Waiting"] }) {
  if (!waiting) return null;
  return (
    <a href={`${tabAddress(pageSet, "annotate", waiting.page)}&order=mine`}>
      Annotate {count(waiting.count, "page")}
    </a>
  );
}

function Fields() {
  const { fields, reloadProject } = useProject();
  return (
    <section class="card">
      <div class="bar">
        <h2>Fields</h2>
        <span class="push" />
        <Can ability="edit">
          <AddField look="" />
        </Can>
      </div>
      {fields.length === 0 ? (
        <p class="padded muted">
          Fields are the columns of the project's table. Editors add them here, or as they label.
        </p>
      ) : (
        <table class="table" aria-label="Fields">
          <tbody>
            {fields.map(({ id, name }) => (
              <tr key={id}>
                <th class="wide" scope="row">
                  <FieldTag name={name} />
                </th>
                <td class="tight">
                  <Can ability="edit">
                    <Controls
                      kind="fields"
                      thing={{ id, name }}
                      stays="Published versions and their runs keep the field."
                      onRename={(next) => renameField(id, next).then(reloadProject)}
                      onDelete={() => removeField(id).then(reloadProject)}
                    />
                  </Can>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
