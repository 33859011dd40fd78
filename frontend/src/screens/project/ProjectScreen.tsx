import "./project.css";
import { useState } from "preact/hooks";
import * as api from "../../api/endpoints";
import { NameDialog } from "../../kit/Dialog";
import { Empty } from "../../kit/Empty";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { useAction } from "../../kit/useAction";
import { Can, useCan } from "../../shell/access";
import { Slot } from "../../shell/features";
import { navigate, tabAddress } from "../../shell/routing";
import { useProject } from "../../shell/scopes";
import type { Upload } from "../pages/api";
import { Uploader } from "../pages/Uploader";
import { archiveAddress, createPageSet, learnSets, removeProject, renameProject } from "./api";
import { Controls } from "./Controls";
import { KindButton, KindOfBareSites } from "./Kinds";
import { Sites } from "./Sites";
import { useGrid } from "./useGrid";

export function ProjectScreen() {
  const { project, reloadProject } = useProject();
  const grid = useGrid();
  const canEdit = useCan("edit");
  const [isAdding, setAdding] = useState(false);
  const [naming, setNaming] = useState(false);
  const isEmpty = grid.data?.sites.length === 0;

  const unpublished = grid.data?.sites.filter((s) => s.page_count && s.version === null) ?? [];
  const kindProps = {
    current: grid.data?.kind ?? null,
    pageSets: unpublished.map((site) => site.page_set),
    onTaken: grid.reload,
  };

  const [learnNew] = useAction(async ({ placed }: Upload) => {
    const reached = new Set(placed.map(({ page_set }) => page_set));
    const sets = await api.pageSets.list(project.id);
    const fresh = sets.filter(({ id, has_draft }) => reached.has(id) && !has_draft);
    await learnSets(
      project.id,
      fresh.map(({ id }) => id),
    );
    setAdding(false);
    await grid.reload();
  });
  const create = async (name: string) => {
    navigate(tabAddress(await createPageSet(project.id, name), "pages"));
  };

  return (
    <div class="sheet sites-sheet">
      <div class="row wrap">
        <h1>{project.name}</h1>
        <Can ability="manage">
          <Controls
            kind="projects"
            thing={project}
            onRename={(name) => renameProject(project.id, name).then(reloadProject)}
            onDelete={() => removeProject(project.id).then(() => navigate("/"))}
          />
        </Can>
        {grid.data && <KindButton {...kindProps} />}
        {project.role !== "owner" && <span class="badge">Your role: {project.role}</span>}
        <a
          class="button quiet push"
          href={archiveAddress(project.id)}
          download
          title="One file with all of the project, to import here or in another studio"
        >
          <Icon name="download" />
          Export project
        </a>
        <Can ability="edit">
          <button type="button" class="button" onClick={() => setNaming(true)}>
            <Icon name="plus" />
            New page set
          </button>
          {!isEmpty && (
            <button
              type="button"
              class="button"
              aria-expanded={isAdding}
              onClick={() => setAdding(!isAdding)}
            >
              <Icon name="upload" />
              Add sites
            </button>
          )}
        </Can>
      </div>
      {canEdit && grid.data && (
        <Uploader
          isFolded={!isEmpty && !isAdding}
          welcome={
            isEmpty && "Pages of one site or of many. Each site gets a page set and is learnt."
          }
          onAdded={learnNew}
        >
          <Slot name="addSites" />
        </Uploader>
      )}
      {!canEdit && isEmpty && (
        <Empty icon="folder" title="No sites yet">
          An editor of the project can add their pages.
        </Empty>
      )}
      {grid.data && <KindOfBareSites sites={grid.data.sites} {...kindProps} />}
      <Loaded resource={grid}>{(data) => <Sites grid={data} reload={grid.reload} />}</Loaded>
      {naming && (
        <NameDialog
          title="New page set"
          action="Create"
          hint="Name it after the site and the kind of page. Downloads take this name."
          onSubmit={create}
          onClose={() => setNaming(false)}
        />
      )}
    </div>
  );
}
