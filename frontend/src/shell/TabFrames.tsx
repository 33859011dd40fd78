import type { Project } from "../api/types";
import { number } from "../kit/format";
import { Frame } from "./Frame";
import { type PageSetTab, Slot, type Tab, useFeatures } from "./features";
import { JobStatus } from "./JobStatus";
import { projectAddress, tabAddress, useParameter } from "./routing";
import { usePageSet, useProject } from "./scopes";

interface Link {
  title: string;
  address: string;
  current: boolean;
  count?: number;
}

function Tabs({ label, links }: { label: string; links: Link[] }) {
  return (
    <nav class="tabs" aria-label={label}>
      {links.map(({ title, address, current, count = 0 }) => (
        <a key={title} href={address} aria-current={current ? "page" : undefined}>
          {title}
          {count > 0 && <span class="badge">{number(count)}</span>}
        </a>
      ))}
    </nav>
  );
}

function isOpenIn({ abilities }: Project) {
  return ({ needs = "read" }: Pick<Tab<never>, "needs">) => abilities.includes(needs);
}

export function ProjectFrame({ tab }: { tab: Tab<Project> }) {
  const { project } = useProject();
  const links = useFeatures()
    .projectTabs.filter(isOpenIn(project))
    .map((each) => ({
      title: each.title,
      address: projectAddress(project.id, each.path),
      current: each === tab,
      count: each.count?.(project),
    }));
  return (
    <Frame
      title={`${tab.title} · ${project.name}`}
      crumbs={[{ name: project.name, address: projectAddress(project.id) }]}
      tabs={links.length > 1 && <Tabs label="Project" links={links} />}
      actions={<Slot name="projectActions" />}
    >
      <tab.Screen />
    </Frame>
  );
}

export function PageSetFrame({ tab }: { tab: PageSetTab }) {
  const { project } = useProject();
  const { pageSet } = usePageSet();
  const [page] = useParameter("page");
  const links = useFeatures()
    .pageSetTabs.filter(isOpenIn(project))
    .map((each) => ({
      title: each.title,
      address: tabAddress(pageSet, each.path, (each.keepsPage && Number(page)) || undefined),
      current: each === tab,
      count: each.count?.(pageSet),
    }));
  const title = `${tab.title} · ${pageSet.name}`;
  return (
    <Frame
      title={title}
      crumbs={[
        { name: project.name, address: projectAddress(project.id) },
        { name: pageSet.name, address: tabAddress(pageSet, "pages") },
      ]}
      tabs={<Tabs label="Page set" links={links} />}
      actions={<Slot name="pageSetActions" />}
    >
      <h1 class="unseen">{title}</h1>
      {!tab.showsJob && <JobStatus strip />}
      <tab.Screen />
    </Frame>
  );
}
