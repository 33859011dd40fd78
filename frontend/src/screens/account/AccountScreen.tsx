import { useState } from "preact/hooks";
import { Banner } from "../../kit/Banner";
import { messageOf, notify } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { Frame } from "../../shell/Frame";
import { session } from "../../shell/session";
import { changePassword } from "./api";
import { Tokens } from "./Tokens";

const TITLE = "Password and tokens";
const INPUTS = [
  ["current", "Current password", "current-password"],
  ["new", "New password", "new-password"],
  ["again", "New password again", "new-password"],
] as const;

export function AccountScreen() {
  return (
    <Frame title={TITLE} crumbs={[{ name: TITLE, address: "/account/" }]}>
      <div class="sheet">
        <h1>{TITLE}</h1>
        <div class="with-aside">
          <Tokens />
          <Password />
        </div>
      </div>
    </Frame>
  );
}

function Password() {
  const [error, setError] = useState("");
  const [submit, busy] = useAction(
    async (form: HTMLFormElement) => {
      const typed = (name: string) => String(new FormData(form).get(name));
      setError("");
      if (typed("new") !== typed("again")) throw new Error("The two new passwords differ.");
      await changePassword({ current: typed("current"), new: typed("new") });
      form.reset();
      notify("Your password is changed.");
    },
    (failure) => setError(messageOf(failure)),
  );
  return (
    <section class="card">
      <div class="bar">
        <h2>Password</h2>
      </div>
      <form
        class="padded stack"
        onSubmit={(event) => {
          event.preventDefault();
          submit(event.currentTarget);
        }}
      >
        <input hidden readOnly autoComplete="username" value={session().user} />
        {INPUTS.map(([name, label, kind]) => (
          <label key={name} class="control">
            <span class="control-name">{label}</span>
            <input required type="password" name={name} autoComplete={kind} />
          </label>
        ))}
        <p class="hint">
          At least 8 characters. You are signed out everywhere else, and your tokens go on working.
        </p>
        {error && <Banner tone="danger">{error}</Banner>}
        <button type="submit" class="button" disabled={busy}>
          Change password
        </button>
      </form>
    </section>
  );
}
