import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./Icon";

interface Props {
  icon: IconName;
  title: string;
  actions?: ComponentChildren;
  /** What to do next. */
  children: ComponentChildren;
}

export function Empty({ icon, title, actions, children }: Props) {
  return (
    <div class="empty">
      <Icon name={icon} size={20} />
      <h2>{title}</h2>
      <p>{children}</p>
      {actions && <div class="row wrap">{actions}</div>}
    </div>
  );
}
