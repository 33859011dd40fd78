export const THEMES = { system: "System", light: "Light", dark: "Dark" };

export type Theme = keyof typeof THEMES;

export function savedTheme(): Theme {
  return (localStorage.getItem("theme") ?? "system") as Theme;
}

export function applyTheme(theme: Theme): void {
  localStorage.setItem("theme", theme);
  document.documentElement.dataset.theme = theme;
}
