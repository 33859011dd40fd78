import { own } from "./own";

const PATHS = {
  alert: "M8 2 1.5 13.5h13ZM8 6.5v3M8 11.6v.1",
  check: "m3 8.5 3.2 3.2L13 4.8",
  close: "m4 4 8 8M12 4l-8 8",
  down: "m4 6 4 4 4-4",
  download: "M8 2v8M4.8 7 8 10.2 11.2 7M2.5 11v2.5h11V11",
  edit: "m2.5 13.5.7-3.2 7.8-7.8 2.5 2.5-7.8 7.8ZM9.5 4 12 6.5",
  folder: "M2 3.5h4L7.5 5H14v8H2Z",
  gauge: "M3.2 12.5a6 6 0 1 1 9.6 0M8 9l2.6-3",
  info: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2ZM8 7.5V11M8 5.2v.1",
  left: "m10 4-4 4 4 4",
  page: "M3.5 2h6l3 3v9h-9ZM6 8h4M6 11h4",
  plus: "M8 3v10M3 8h10",
  right: "m6 4 4 4-4 4",
  spark: "m8 2 1.5 4.5L14 8l-4.5 1.5L8 14 6.5 9.5 2 8l4.5-1.5Z",
  tag: "M2.5 2.5h5L14 9l-5 5-6.5-6.5ZM5.5 5.5v.1",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.3 4.5l.5 9h6.4l.5-9",
  upload: "M8 10.5v-8M4.8 5.5 8 2.3l3.2 3.2M2.5 11v2.5h11V11",
  user: "M8 2.5a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4ZM3 13.5c.5-4.5 9.5-4.5 10 0",
};

/** One of the common icons, or a path of a screen's own on the same grid of 16 by 16. */
export type IconName = keyof typeof PATHS | `M${string}`;

export function Icon({ name, size = 15 }: { name: IconName; size?: number }) {
  return (
    <svg class="icon" width={size} height={size} viewBox="0 0 16 16" aria-hidden="true">
      <path
        d={own<string>(PATHS, name) ?? name}
        fill="none"
        stroke="currentColor"
        stroke-width="1.4"
        stroke-linecap="round"
        stroke-linejoin="round"
      />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, ...rest }: IconButtonProps) {
  return (
    <button type="button" class="button quiet square" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
