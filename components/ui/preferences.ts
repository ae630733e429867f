/** How this browser shows Footnote. They are cookies, so that a page is drawn right from its first paint. */
export interface Preferences {
  theme: "system" | "light" | "dark";
  sidebar: "shown" | "hidden";
}

export const cookieOf = (name: keyof Preferences): string => `footnote-${name}`;

export function keepPreference<Name extends keyof Preferences>(name: Name, value: Preferences[Name]): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP
  document.cookie = `${cookieOf(name)}=${value}; path=/; max-age=${400 * 24 * 60 * 60}; samesite=lax`;
}

export const THEMES = { system: "System", light: "Light", dark: "Dark" } as const;

export function setTheme(theme: Preferences["theme"]): void {
  document.documentElement.dataset.theme = theme;
  keepPreference("theme", theme);
}
