import { useState } from "preact/hooks";
import type { Schemas } from "../../api/types";
import { useResource } from "../../api/useResource";
import { Loaded } from "../../kit/Loaded";
import { useAction } from "../../kit/useAction";
import { Confirm } from "../../shell/Confirm";
import { day } from "../../shell/dates";
import { Frame } from "../../shell/Frame";
import { Secret } from "../../shell/Secret";
import { session } from "../../shell/session";
import { listAccounts, makeResetLink, updateAccount } from "./api";

type Account = Schemas["Account"];

export function AccountsScreen() {
  const accounts = useResource(listAccounts, []);
  const [made, setMade] = useState<{ name: string; link: string }>();
  const [reset] = useAction(async ({ id, username }: Account) => {
    setMade({ name: username, ...(await makeResetLink(id)) });
  });
  return (
    <Frame title="Accounts" crumbs={[{ name: "Accounts", address: "/accounts/" }]}>
      <div class="sheet">
        <div>
          <h1>Accounts</h1>
          <p class="muted">
            People get an account through an invitation, from a project's Members tab.
          </p>
        </div>
        {made && (
          <Secret
            label={`Reset link for ${made.name}`}
            value={made.link}
            advice="It sets a new password once, within three days."
            onDismiss={() => setMade(undefined)}
          />
        )}
        <section class="card">
          <Loaded resource={accounts}>
            {(list) => (
              <table class="table" aria-label="Accounts">
                <thead>
                  <tr>
                    <th>Username</th>
                    <th>Last signed in</th>
                    <td colSpan={3} />
                  </tr>
                </thead>
                <tbody>
                  {list.map((account) => (
                    <AccountRow
                      key={account.id}
                      account={account}
                      onReset={reset}
                      onChange={accounts.reload}
                    />
                  ))}
                </tbody>
              </table>
            )}
          </Loaded>
        </section>
      </div>
    </Frame>
  );
}

interface RowProps {
  account: Account;
  onReset: (account: Account) => void;
  onChange: () => void;
}

function AccountRow({ account, onReset, onChange }: RowProps) {
  const { id, username, administrator, enabled, signed_in_at } = account;
  const update = (values: Partial<Account>) => () => updateAccount(id, values).then(onChange);
  const isYou = username === session().user;
  return (
    <tr>
      <th class="wide" scope="row">
        <div class="row">
          <span class="clip">{username}</span>
          {isYou && <span class="badge">you</span>}
          {administrator && <span class="badge good">administrator</span>}
          {!enabled && <span class="badge warn">disabled</span>}
        </div>
      </th>
      <td class="tight">{signed_in_at ? day(signed_in_at) : "Never"}</td>
      <td class="tight">
        {enabled && (
          <button
            type="button"
            class="button quiet"
            aria-label={`Reset password of ${username}`}
            onClick={() => onReset(account)}
          >
            Reset password
          </button>
        )}
      </td>
      <td class="tight">
        {!isYou && (
          <Confirm
            action={administrator ? "Demote" : "Promote"}
            subject={username}
            onConfirm={update({ administrator: !administrator })}
          >
            {administrator
              ? "They stop being an administrator, and keep their projects."
              : "They become an administrator, who can reset any password and disable any account."}
          </Confirm>
        )}
      </td>
      <td class="tight">
        {!isYou && (
          <Confirm
            action={enabled ? "Disable" : "Enable"}
            subject={username}
            onConfirm={update({ enabled: !enabled })}
          >
            {enabled
              ? "They are signed out, and their tokens and invitations stop working. Their work stays."
              : "Their password, tokens and invitations work again."}
          </Confirm>
        )}
      </td>
    </tr>
  );
}
