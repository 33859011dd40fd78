import "./activity.css";
import { pageSets } from "../../api/endpoints";
import type { Schemas } from "../../api/types";
import { useResource } from "../../api/useResource";
import { Empty } from "../../kit/Empty";
import { Loaded } from "../../kit/Loaded";
import { Pager } from "../../kit/Pager";
import { day, timeOfDay } from "../../shell/dates";
import { tabAddress, useParameter } from "../../shell/routing";
import { useProject } from "../../shell/scopes";
import { listMembers } from "../members/api";
import { listActivity } from "./api";

const SIZE = 50;

export function ActivityScreen() {
  const { project } = useProject();
  const [user, setUser] = useParameter("user");
  const [pageSet, setPageSet] = useParameter("set");
  const [search, setSearch] = useParameter("search");
  const [from, setFrom] = useParameter("from");
  const offset = Number(from) || 0;
  const members = useResource(() => listMembers(project.id), []);
  const sets = useResource(() => pageSets.list(project.id), []);
  const log = useResource(
    () =>
      listActivity(project.id, {
        limit: SIZE,
        offset,
        user: Number(user) || undefined,
        page_set: Number(pageSet) || undefined,
        search: search?.trim() || undefined,
      }),
    [user, pageSet, search, offset],
  );
  const filterBy =
    (set: (value: string) => void) => (event: { currentTarget: { value: string } }) => {
      set(event.currentTarget.value);
      if (offset) setFrom("0");
    };

  return (
    <div class="sheet">
      <h1>Activity</h1>
      <section class="card">
        <div class="bar activity-filters">
          <input
            type="search"
            aria-label="Search the log"
            placeholder="Search"
            value={search ?? ""}
            onInput={filterBy(setSearch)}
          />
          <select aria-label="Member" value={user ?? ""} onChange={filterBy(setUser)}>
            <option value="">Everyone</option>
            {members.data?.map(({ user: { id, username } }) => (
              <option key={id} value={id}>
                {username}
              </option>
            ))}
          </select>
          <select aria-label="Page set" value={pageSet ?? ""} onChange={filterBy(setPageSet)}>
            <option value="">Whole project</option>
            {sets.data?.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
          <span class="push" />
          <Pager
            noun="changes"
            offset={offset}
            size={SIZE}
            total={log.data?.count ?? 0}
            onChange={(next) => setFrom(String(next))}
          />
        </div>
        <Loaded resource={log}>
          {({ results }) =>
            results.length ? (
              <Log entries={results} />
            ) : (
              <Empty icon="info" title="No such changes">
                Try other words, or widen the filters.
              </Empty>
            )
          }
        </Loaded>
      </section>
    </div>
  );
}

function Log({ entries }: { entries: Schemas["Activity"][] }) {
  const { project } = useProject();
  return (
    <table class="table activity" aria-label="Activity">
      <thead>
        <tr>
          <th>When</th>
          <th>Who</th>
          <th>What</th>
          <th>Page set</th>
        </tr>
      </thead>
      <tbody>
        {entries.map(({ id, created_at, user, summary, page_set }) => (
          <tr key={id}>
            <td class="moment muted">
              <time dateTime={created_at}>
                {day(created_at)}, {timeOfDay(created_at)}
              </time>
            </td>
            <td class="clip">{user?.username ?? <span class="muted">The studio</span>}</td>
            <td class="summary">{summary}</td>
            <td class="clip">
              {page_set && (
                <a href={tabAddress({ id: page_set.id, project: project.id }, "pages")}>
                  {page_set.name}
                </a>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
