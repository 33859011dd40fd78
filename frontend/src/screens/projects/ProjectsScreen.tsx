import "./projects.css";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Project } from "../../api/types";
import { useResource } from "../../api/useResource";
import { count } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { useAction } from "../../kit/useAction";
import { day } from "../../shell/dates";
import { Frame } from "../../shell/Frame";
import { Slot } from "../../shell/features";
import { navigate, projectAddress, tabAddress } from "../../shell/routing";
import { createSample, listImports, listProjects } from "./api";
import { ImportProject } from "./ImportProject";
import { Imports } from "./Imports";
import { NewProject } from "./NewProject";

const STEPS = [
  ["upload", "Add pages", "Fetched or saved: products, articles, search results."],
  ["spark", "Learn", "What the pages share is their template. What varies is the data."],
  ["tag", "Label", "Name the parts that you want, and watch the table fill in."],
  ["gauge", "Check and download", "Score it against true records. Take the CSV or the extractor."],
] as const;

export function ProjectsScreen() {
  const projects = useResource(listProjects, []);
  const imports = useResource(listImports, []);
  return (
    <Frame title="Projects">
      <div class="sheet">
        <div class="row wrap">
          <h1>Projects</h1>
          <div class="row wrap push">
            <ImportProject onStarted={imports.reload} />
            {Boolean(projects.data?.length) && <StartButtons newcomer={false} />}
          </div>
        </div>
        <Imports imports={imports} onImported={projects.reload} />
        <Loaded resource={projects}>
          {(list) =>
            list.length ? (
              <ProjectGrid projects={list} />
            ) : (
              <Welcome>
                <StartButtons newcomer />
              </Welcome>
            )
          }
        </Loaded>
      </div>
    </Frame>
  );
}

function StartButtons({ newcomer }: { newcomer: boolean }) {
  const [naming, setNaming] = useState(false);
  const [trySample, busy] = useAction(async () => {
    navigate(tabAddress(await createSample(), "label"));
  });
  return (
    <>
      <button
        type="button"
        class={newcomer ? "button primary" : "button"}
        disabled={busy}
        onClick={trySample}
      >
        <Icon name="spark" />
        Try with sample pages
      </button>
      <button
        type="button"
        class={newcomer ? "button" : "button primary"}
        onClick={() => setNaming(true)}
      >
        <Icon name="plus" />
        New project
      </button>
      <Slot name="newProject" />
      {naming && <NewProject onClose={() => setNaming(false)} />}
    </>
  );
}

function Welcome({ children }: { children: ComponentChildren }) {
  return (
    <section class="card welcome">
      <h2>From a site's pages to a clean table</h2>
      <p>
        The studio learns a site's template from its pages, so there are no selectors to write. See
        it work on a small bookshop, or start with an address or your own pages.
      </p>
      <div class="row wrap">{children}</div>
      <ol>
        {STEPS.map(([icon, title, text]) => (
          <li key={title}>
            <h3 class="row">
              <Icon name={icon} />
              {title}
            </h3>
            <p class="muted">{text}</p>
          </li>
        ))}
      </ol>
    </section>
  );
}

function ProjectGrid({ projects }: { projects: Project[] }) {
  return (
    <ul class="project-grid">
      {projects.map((project) => (
        <li key={project.id}>
          <a class="card padded" href={projectAddress(project.id)}>
            <h2 class="clip">{project.name}</h2>
            <span class="muted">
              {count(project.page_set_count, "page set")} · {project.role} · created{" "}
              {day(project.created_at)}
            </span>
          </a>
        </li>
      ))}
    </ul>
  );
}
