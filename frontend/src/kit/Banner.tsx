import type { ComponentChildren } from "preact";
import { Icon, IconButton } from "./Icon";

const ICONS = { info: "info", good: "check", warn: "alert", danger: "alert" } as const;

export type Tone = keyof typeof ICONS;

interface Props {
  tone?: Tone;
  action?: ComponentChildren;
  onDismiss?: () => void;
  children: ComponentChildren;
}

export function Banner({ tone = "info", action, onDismiss, children }: Props) {
  return (
    <div class={`banner ${tone}`} role={tone === "danger" ? "alert" : "status"}>
      <Icon name={ICONS[tone]} />
      <div>{children}</div>
      {action}
      {onDismiss && <IconButton icon="close" label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}
