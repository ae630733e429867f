"use client";

import { type ReactNode, useSyncExternalStore } from "react";
import { type Preferences, setTheme, THEMES } from "@/components/ui/preferences";
import { Section } from "@/components/ui/section";

/** The palette can change the theme too, so the page's root is the one place that knows it. */
function watchTheme(onChange: () => void): () => void {
  const observer = new MutationObserver(onChange);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  return () => observer.disconnect();
}

export function Appearance(): ReactNode {
  const current = useSyncExternalStore(
    watchTheme,
    () => document.documentElement.dataset.theme ?? "system",
    () => "",
  );
  return (
    <Section id="appearance" title="Appearance">
      <fieldset className="inline-flex rounded-xl border p-1">
        <legend className="sr-only">Theme</legend>
        {Object.entries(THEMES).map(([theme, name]) => (
          <label
            key={theme}
            className="relative rounded-lg px-4 py-1.5 outline-accent has-checked:bg-ink/8 has-checked:font-medium has-focus-visible:outline-2"
          >
            <input
              type="radio"
              name="theme"
              checked={theme === current}
              onChange={() => setTheme(theme as Preferences["theme"])}
              className="absolute inset-0 size-full cursor-pointer opacity-0"
            />
            {name}
          </label>
        ))}
      </fieldset>
    </Section>
  );
}
