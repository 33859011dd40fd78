/** The project and the page set that the address names, loaded once for the screens within. */
import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useMemo, useState } from "preact/hooks";
import * as api from "../api/endpoints";
import type { Field, Job, PageSet, Project } from "../api/types";
import { type Resource, useResource } from "../api/useResource";
import { FieldNames } from "../kit/FieldTag";
import { Loaded } from "../kit/Loaded";
import { Frame } from "./Frame";

/** Often enough for a progress bar to look alive. */
const POLL_MS = 350;

interface ProjectState {
  project: Project;
  fields: Field[];
  reloadProject: () => Promise<void>;
  /** Takes the fields that came with another answer. */
  setFields: (fields: Field[]) => void;
}

interface PageSetState {
  pageSet: PageSet;
  reloadPageSet: () => Promise<void>;
  /** Takes a job that was just started, shows it at once, and follows it to its end. */
  followJob: (job: Job) => void;
  /** The job that is waiting or running, if any. */
  activeJob: Job | null;
  /** Changes when a job starts or ends: what depends on the draft loads again. */
  jobStamp: string;
  /** Changes `jobStamp`, for a job whose result was accepted after it ended. */
  restamp: () => void;
}

const ProjectContext = createContext(undefined as unknown as ProjectState);
const PageSetContext = createContext(undefined as unknown as PageSetState);

export const useProject = () => useContext(ProjectContext);
export const usePageSet = () => useContext(PageSetContext);

interface Props {
  id: number;
  children: ComponentChildren;
}

function Waiting<Data>({ resource }: { resource: Resource<Data> }) {
  return (
    <Frame title={resource.error ? "Error" : "Loading"}>
      <Loaded resource={resource}>{() => null}</Loaded>
    </Frame>
  );
}

export function ProjectScope({ id, children }: Props) {
  const resource = useResource(async () => {
    const [project, fields] = await Promise.all([api.projects.get(id), api.fields.list(id)]);
    return { project, fields };
  }, [id]);
  const { data, reload, set } = resource;
  const state = useMemo(
    () =>
      data && {
        ...data,
        names: data.fields.map((field) => field.name),
        reloadProject: reload,
        setFields: (fields: Field[]) => set({ ...data, fields }),
      },
    [data, reload, set],
  );

  if (!state) return <Waiting resource={resource} />;
  return (
    <ProjectContext.Provider value={state}>
      <FieldNames.Provider value={state.names}>{children}</FieldNames.Provider>
    </ProjectContext.Provider>
  );
}

export function isActive(job: Job | null): job is Job & { state: "queued" | "running" } {
  return job?.state === "queued" || job?.state === "running";
}

export function PageSetScope({ id, children }: Props) {
  const { project, reloadProject } = useProject();
  const resource = useResource(async () => {
    const pageSet = await api.pageSets.get(id);
    if (pageSet.project !== project.id) throw new Error("This project has no such page set.");
    return pageSet;
  }, [id]);
  const { data: pageSet, reload, set } = resource;
  const [stamps, setStamps] = useState(0);

  const state = useMemo(() => {
    if (!pageSet) return undefined;
    const job = pageSet.latest_job;
    const activeJob = isActive(job) ? job : null;
    const followJob = (started: Job) => set({ ...pageSet, latest_job: started });
    return {
      pageSet,
      reloadPageSet: reload,
      followJob,
      activeJob,
      jobStamp: `${job?.id} ${!activeJob} ${stamps}`,
      restamp: () => setStamps((count) => count + 1),
    };
  }, [pageSet, reload, set, stamps]);

  useEffect(() => {
    if (!state?.activeJob) return;
    const timer = setTimeout(reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [state]);

  // Labelling from annotations may add fields.
  useEffect(() => {
    if (state?.pageSet.latest_job?.state === "succeeded") reloadProject();
  }, [state?.jobStamp]);

  if (!state) return <Waiting resource={resource} />;
  return <PageSetContext.Provider value={state}>{children}</PageSetContext.Provider>;
}
