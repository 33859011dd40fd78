import { useState } from "preact/hooks";
import type { Schemas } from "../../api/types";
import { useResource } from "../../api/useResource";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { Confirm } from "../../shell/Confirm";
import { day } from "../../shell/dates";
import { Secret } from "../../shell/Secret";
import { useProject } from "../../shell/scopes";
import { invite, listInvitations, type Member, type Role, withdraw } from "./api";
import { RoleDialog } from "./roles";

const NOTE = {
  label: "Who is it for?",
  hint: "Optional: it tells your invitations apart. You pass the link on yourself.",
  required: false,
};

/** It loads again when `members` change, as a former owner's invitations are withdrawn. */
export function Invitations({ members }: { members?: Member[] }) {
  const { project } = useProject();
  const invitations = useResource(() => listInvitations(project.id), [members]);
  const [inviting, setInviting] = useState(false);
  const [made, setMade] = useState<Schemas["NewInvitation"]>();
  const create = async (role: Role, note: string) => {
    setMade(await invite(project.id, note, role));
    await invitations.reload();
  };
  const isPending = invitations.data?.some(({ id }) => id === made?.invitation.id);
  return (
    <section class="card">
      <div class="bar">
        <h2>Invitations</h2>
        <button type="button" class="button primary push" onClick={() => setInviting(true)}>
          <Icon name="plus" />
          Invite someone
        </button>
      </div>
      {made && isPending && !inviting && (
        <div class="padded">
          <Secret
            label="Invitation link"
            value={made.link}
            advice={`It lets one person in as ${made.invitation.role}, until ${day(made.invitation.expires_at)}.`}
            onDismiss={() => setMade(undefined)}
          />
        </div>
      )}
      <Loaded resource={invitations}>
        {(list) =>
          list.length === 0 ? (
            <p class="padded muted">
              None is waiting. An invitation is a link that you pass on yourself. It lets one person
              join, with their account or a new one.
            </p>
          ) : (
            <table class="table" aria-label="Invitations">
              <tbody>
                {list.map(({ id, note, role, author, expires_at }) => (
                  <tr key={id}>
                    <th class="wide clip" scope="row">
                      {note || "Someone"} <span class="muted">· from {author}</span>
                    </th>
                    <td class="role">{role}</td>
                    <td class="tight muted">until {day(expires_at)}</td>
                    <td class="tight">
                      <Confirm
                        action="Withdraw"
                        subject={`the invitation of ${note || "someone"}`}
                        onConfirm={() => withdraw(id).then(invitations.reload)}
                      >
                        Its link stops working.
                      </Confirm>
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          )
        }
      </Loaded>
      {inviting && (
        <RoleDialog
          title="Invite someone"
          action="Make link"
          text={NOTE}
          onSubmit={create}
          onClose={() => setInviting(false)}
        />
      )}
    </section>
  );
}
