import "./members.css";
import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { Can, useCan } from "../../shell/access";
import { Confirm } from "../../shell/Confirm";
import { navigate } from "../../shell/routing";
import { useProject } from "../../shell/scopes";
import { session } from "../../shell/session";
import { addMember, changeRole, leave, listMembers, type Member, removeMember } from "./api";
import { Invitations } from "./Invitations";
import { RoleDialog, RoleGuide } from "./roles";

const USERNAME = {
  label: "Username",
  hint: "Of someone who has an account in this studio. Anyone else needs an invitation.",
  required: true,
};

export function MembersScreen() {
  const { project, reloadProject } = useProject();
  const members = useResource(() => listMembers(project.id), []);
  const [adding, setAdding] = useState(false);
  // An owner may have changed their own role.
  const reload = () => Promise.all([members.reload(), reloadProject()]);
  return (
    <div class="sheet">
      <h1>Members</h1>
      <div class="with-aside">
        <div class="stack">
          <section class="card">
            <div class="bar">
              <h2>In this project</h2>
              <Can ability="manage">
                <button type="button" class="button push" onClick={() => setAdding(true)}>
                  <Icon name="user" />
                  Add by username
                </button>
              </Can>
            </div>
            <Loaded resource={members}>
              {(list) => (
                <table class="table" aria-label="Members">
                  <tbody>
                    {list.map((member) => (
                      <MemberRow key={member.id} member={member} onChange={reload} />
                    ))}
                  </tbody>
                </table>
              )}
            </Loaded>
          </section>
          <Can ability="manage">
            <Invitations members={members.data} />
          </Can>
        </div>
        <RoleGuide />
      </div>
      {adding && (
        <RoleDialog
          title="Add a member"
          action="Add"
          text={USERNAME}
          onSubmit={(role, username) => addMember(project.id, username, role).then(reload)}
          onClose={() => setAdding(false)}
        />
      )}
    </div>
  );
}

function MemberRow({ member, onChange }: { member: Member; onChange: () => void }) {
  const { project } = useProject();
  const canManage = useCan("manage");
  const [changing, setChanging] = useState(false);
  const name = member.user.username;
  const isYou = name === session().user;
  return (
    <tr>
      <th class="wide" scope="row">
        <div class="row">
          <span class="clip">{name}</span>
          {isYou && <span class="badge">you</span>}
          {!member.enabled && <span class="badge warn">disabled</span>}
        </div>
      </th>
      <td class="role">{member.role}</td>
      <td class="tight">
        {canManage && (
          <button
            type="button"
            class="button quiet"
            aria-label={`Change role of ${name}`}
            onClick={() => setChanging(true)}
          >
            Change role
          </button>
        )}
        {changing && (
          <RoleDialog
            title={`Role of ${name}`}
            action="Save"
            initial={member.role}
            onSubmit={(role) => changeRole(member.id, role).then(onChange)}
            onClose={() => setChanging(false)}
          />
        )}
      </td>
      <td class="tight">
        {isYou && (
          <Confirm
            action="Leave"
            subject={project.name}
            onConfirm={() => leave(project.id).then(() => navigate("/"))}
          >
            Your work stays in the project. Only an owner can let you back in.
          </Confirm>
        )}
        {!isYou && canManage && (
          <Confirm
            action="Remove"
            subject={name}
            onConfirm={() => removeMember(member.id).then(onChange)}
          >
            They lose access at once, their assigned pages are free again, and the invitations that
            they made are withdrawn. Their work stays.
          </Confirm>
        )}
      </td>
    </tr>
  );
}
