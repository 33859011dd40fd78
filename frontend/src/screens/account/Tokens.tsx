import { useState } from "preact/hooks";
import type { Schemas } from "../../api/types";
import { useResource } from "../../api/useResource";
import { NameDialog } from "../../kit/Dialog";
import { Empty } from "../../kit/Empty";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { Confirm } from "../../shell/Confirm";
import { day, timeOfDay } from "../../shell/dates";
import { Secret } from "../../shell/Secret";
import { createToken, listTokens, revokeToken } from "./api";

const KEY = "M5.5 7.5a3 3 0 1 0 0 6 3 3 0 0 0 0-6ZM7.7 8.3l5.8-5.8M11.5 4.5l2 2";

export function Tokens() {
  const tokens = useResource(listTokens, []);
  const [naming, setNaming] = useState(false);
  const [made, setMade] = useState<Schemas["NewToken"]>();
  const create = async (name: string) => {
    setMade(await createToken(name));
    await tokens.reload();
  };
  const revoke = async (id: number) => {
    await revokeToken(id);
    if (id === made?.id) setMade(undefined);
    await tokens.reload();
  };
  return (
    <section class="card">
      <div class="bar">
        <h2>API tokens</h2>
        <button type="button" class="button primary push" onClick={() => setNaming(true)}>
          <Icon name="plus" />
          New token
        </button>
      </div>
      {made && !naming && (
        <div class="padded">
          <Secret
            label="Your new token"
            value={made.token}
            advice="Scripts send it as the header “Authorization: Bearer TOKEN”."
            onDismiss={() => setMade(undefined)}
          />
        </div>
      )}
      <Loaded resource={tokens}>
        {(list) =>
          list.length === 0 ? (
            <Empty icon={KEY} title="No tokens yet">
              A token lets a script act as you, in all your projects. The{" "}
              <a href="/api-docs/">API reference</a> lists what it can call.
            </Empty>
          ) : (
            <table class="table" aria-label="API tokens">
              <thead>
                <tr>
                  <th>Name</th>
                  <th>Ends in</th>
                  <th>Made</th>
                  <th>Last used</th>
                  <td />
                </tr>
              </thead>
              <tbody>
                {list.map(({ id, name, ending, created_at, used_at }) => (
                  <tr key={id}>
                    <th class="wide clip" scope="row">
                      {name}
                    </th>
                    <td class="tight">
                      <code>{ending}</code>
                    </td>
                    <td class="tight">{day(created_at)}</td>
                    <td class="tight">
                      {used_at ? `${day(used_at)}, ${timeOfDay(used_at)}` : "Never"}
                    </td>
                    <td class="tight">
                      <Confirm action="Revoke" subject={name} onConfirm={() => revoke(id)}>
                        Scripts that use this token stop working at once. This cannot be undone.
                      </Confirm>
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          )
        }
      </Loaded>
      {naming && (
        <NameDialog
          title="New token"
          action="Create"
          hint="Name it after the script or the machine that will use it."
          onSubmit={create}
          onClose={() => setNaming(false)}
        />
      )}
    </section>
  );
}
