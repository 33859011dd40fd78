import { type ComponentChildren, Fragment } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Icon } from "../kit/Icon";
import { Menu } from "../kit/Menu";
import { Segments } from "../kit/Segments";
import { Slot } from "./features";
import { session } from "./session";
import { applyTheme, savedTheme, THEMES } from "./theme";

interface Props {
  title: string;
  crumbs?: { name: string; address: string }[];
  tabs?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** The top bar, with a screen under it. */
export function Frame({ title, crumbs = [], tabs, actions, children }: Props) {
  useEffect(() => {
    document.title = `${title} · Trinity Studio`;
  }, [title]);

  return (
    <>
      <header class="top-bar">
        <nav class="row crumbs" aria-label="Breadcrumbs">
          <a class="row" href="/" title="All projects">
            <img src={session().icon} alt="" width={24} height={24} />
            <span class={crumbs.length ? "unseen" : ""}>Trinity Studio</span>
          </a>
          {crumbs.map(({ name, address }) => (
            <Fragment key={address}>
              <Icon name="right" size={12} />
              <a class="clip" href={address}>
                {name}
              </a>
            </Fragment>
          ))}
        </nav>
        {tabs}
        <div class="row push">
          {actions}
          <AccountMenu />
        </div>
      </header>
      <main>{children}</main>
    </>
  );
}

function AccountMenu() {
  const { user, signOut, csrf } = session();
  const [theme, setTheme] = useState(savedTheme);
  useEffect(() => applyTheme(theme), [theme]);
  return (
    <Menu icon="user" label={user} look="quiet">
      <div class="account-theme">
        <Segments label="Theme" options={THEMES} value={theme} onChange={setTheme} />
      </div>
      <Slot name="accountMenu" />
      <form method="post" action={signOut}>
        <input type="hidden" name="csrfmiddlewaretoken" value={csrf} />
        <button type="submit">Sign out</button>
      </form>
    </Menu>
  );
}
