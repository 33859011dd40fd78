import { useState } from "preact/hooks";
import { Dialog } from "../../kit/Dialog";
import type { Role } from "./api";

const ROLES: Record<Role, string> = {
  viewer: "Sees and downloads everything.",
  annotator: "Also writes annotations.",
  editor: "Also uploads, labels, reviews, publishes and runs.",
  owner: "Also manages members, and can delete the project.",
};

export function RoleGuide() {
  return (
    <section class="card">
      <div class="bar">
        <h2>Roles</h2>
      </div>
      <dl class="padded stack">
        {Object.entries(ROLES).map(([role, meaning]) => (
          <div key={role}>
            <dt class="role">{role}</dt>
            <dd class="muted">{meaning}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

interface Props {
  title: string;
  action: string;
  initial?: Role;
  /** A line of text to ask for as well. */
  text?: { label: string; hint: string; required: boolean };
  onSubmit: (role: Role, text: string) => Promise<unknown>;
  onClose: () => void;
}

export function RoleDialog({ initial = "annotator", text, onSubmit, ...rest }: Props) {
  const [role, setRole] = useState(initial);
  const [typed, setTyped] = useState("");
  return (
    <Dialog {...rest} onSubmit={() => onSubmit(role, typed.trim())}>
      {text && (
        <div class="control">
          <label class="control">
            <span class="control-name">{text.label}</span>
            <input
              required={text.required}
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
          </label>
          <p class="hint">{text.hint}</p>
        </div>
      )}
      <fieldset class="role-choices" aria-label="Role">
        {(Object.keys(ROLES) as Role[]).map((each) => (
          <label key={each} class="row">
            <input
              type="radio"
              name="role"
              checked={each === role}
              onChange={() => setRole(each)}
            />
            <span class="role">{each}</span>
            <span class="muted">{ROLES[each]}</span>
          </label>
        ))}
      </fieldset>
    </Dialog>
  );
}
