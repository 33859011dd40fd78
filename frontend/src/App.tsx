import { useEffect } from "preact/hooks";
import { Empty } from "./kit/Empty";
import { Toasts } from "./kit/toasts";
import { Frame } from "./shell/Frame";
import { type Feature, Features, gather } from "./shell/features";
import { followLink, useAddress } from "./shell/routing";
import { PageSetScope, ProjectScope } from "./shell/scopes";
import { PageSetFrame, ProjectFrame } from "./shell/TabFrames";
import { WorkerStatus } from "./shell/WorkerStatus";

const modules = import.meta.glob<Feature>("./screens/*/index.ts", {
  eager: true,
  import: "default",
});
const features = gather(Object.values(modules));

const ADDRESS = /^(?:\/projects(?:\/(\d+)(?:\/sets\/(\d+))?)?)?(?:\/([\w-]+))?\/?$/;

/** The screen at an address, if the workspace has one there. */
function screenAt(pathname: string) {
  const [address, project, pageSet, path = ""] = ADDRESS.exec(pathname) ?? [];
  if (!address) return undefined;
  if (!project) {
    const route = features.routes.find((each) => each.path === path);
    return route && <route.Screen />;
  }
  const frame = pageSet ? pageSetFrame(Number(pageSet), path) : projectFrame(path);
  return (
    frame && (
      <ProjectScope key={project} id={Number(project)}>
        {frame}
      </ProjectScope>
    )
  );
}

function projectFrame(path: string) {
  const tab = features.projectTabs.find((each) => each.path === path);
  return tab && <ProjectFrame tab={tab} />;
}

function pageSetFrame(id: number, path: string) {
  const tab = features.pageSetTabs.find((each) => each.path === path || !path);
  return (
    tab && (
      <PageSetScope key={id} id={id}>
        <PageSetFrame tab={tab} />
      </PageSetScope>
    )
  );
}

function NotFound() {
  return (
    <Frame title="Not found">
      <Empty icon="alert" title="Nothing at this address">
        Check the link, or go to <a href="/">your projects</a>.
      </Empty>
    </Frame>
  );
}

export function App() {
  const { pathname } = useAddress();
  useEffect(() => {
    const onClick = (event: MouseEvent) => followLink(event, (path) => Boolean(screenAt(path)));
    document.addEventListener("click", onClick);
    return () => document.removeEventListener("click", onClick);
  }, []);
  return (
    <Features.Provider value={features}>
      <WorkerStatus />
      {screenAt(pathname) ?? <NotFound />}
      <Toasts />
    </Features.Provider>
  );
}
