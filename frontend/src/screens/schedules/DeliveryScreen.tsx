import { useEffect } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { Loaded } from "../../kit/Loaded";
import { Can } from "../../shell/access";
import { projectAddress } from "../../shell/routing";
import { useProject } from "../../shell/scopes";
import { useRefresh } from "../runs/useRefresh";
import { destinations, getOverview, schedules } from "./api";
import { Destinations } from "./Destinations";
import { Lifetimes } from "./Lifetimes";
import { Schedules } from "./Schedules";
import { Updates } from "./Updates";

/** A schedule or a retry can start at any time, with nobody asking. */
const IDLE_MS = 4000;

export function DeliveryScreen() {
  const { project } = useProject();
  const resource = useResource(async () => {
    const [overview, times, places] = await Promise.all([
      getOverview(project.id),
      schedules.list(project.id),
      destinations.list(project.id),
    ]);
    return { overview, times, places };
  }, []);
  const { data, reload } = resource;
  useRefresh(
    resource,
    ({ overview, places }) =>
      overview.sites.some(({ latest }) => latest && !latest.finished_at) ||
      places.some(({ is_paused, delivery }) => !is_paused && delivery?.state === "waiting"),
  );
  useEffect(() => {
    const timer = setInterval(() => document.hidden || reload(), IDLE_MS);
    return () => clearInterval(timer);
  }, [data]);

  const keyLink = (
    <Can ability="edit">
      <a class="button" href={projectAddress(project.id, "table")}>
        Choose the key
      </a>
    </Can>
  );
  return (
    <div class="sheet delivery">
      <h1>Delivery</h1>
      <Loaded resource={resource}>
        {({ overview, times, places }) => (
          <>
            {!overview.has_key && overview.sites.length > 0 && (
              <Banner tone="warn" action={keyLink}>
                The project has no key. Webhooks, database tables and alerts of changes need one.
              </Banner>
            )}
            <Updates sites={overview.sites} reload={reload} />
            <Schedules list={times} sites={overview.sites} reload={reload} />
            <Destinations group="records" list={places} overview={overview} reload={reload} />
            <Destinations group="alerts" list={places} overview={overview} reload={reload} />
            <Lifetimes />
          </>
        )}
      </Loaded>
    </div>
  );
}
