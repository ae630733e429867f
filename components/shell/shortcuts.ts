import { useEffect, useEffectEvent } from "react";
import { isTouchOnly } from "@/components/ui/keys";
import { useBrowserValue } from "@/components/ui/use-browser-value";

/** `Mod` is ⌘ on Apple's keyboards, and Ctrl on others. */
const SHORTCUTS = {
  palette: "Mod+K",
  newThread: "Mod+Shift+O",
  sidebar: "Mod+Shift+S",
  composer: "Shift+Escape",
} as const;
export type Shortcut = keyof typeof SHORTCUTS;

const isApple = (): boolean => /Mac|iPhone|iPad/.test(navigator.platform);

function comboOf({ key = "", code, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): string {
  // On a layout with no Latin letters, a key goes by its place.
  const name = /^[a-z]$/i.test(key) ? key.toUpperCase() : code?.replace(/^Key/, "");
  return [(isApple() ? metaKey : ctrlKey) && "Mod", altKey && "Alt", shiftKey && "Shift", name]
    .filter(Boolean)
    .join("+");
}

export function useShortcuts(handlers: Record<Shortcut, () => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const name = (Object.keys(SHORTCUTS) as Shortcut[]).find((each) => SHORTCUTS[each] === comboOf(event));
    if (!name) return;
    event.preventDefault();
    handlers[name]();
  });
  useEffect(() => {
    const listening = new AbortController();
    addEventListener("keydown", (event) => onKey(event), listening);
    return () => listening.abort();
  }, []);
}

/** Writes a shortcut as this keyboard does. */
export function useShortcutLabel(): (name: Shortcut) => string {
  const apple = useBrowserValue(isApple, false);
  return (name) =>
    (apple
      ? SHORTCUTS[name].replace("Mod+", "⌘").replace("Shift+", "⇧")
      : SHORTCUTS[name].replace("Mod", "Ctrl")
    ).replace("Escape", "Esc");
}

export function focusComposer(): void {
  (document.getElementById("composer") ?? document.querySelector("main"))?.focus();
}

/** For when what had the focus has gone. On a phone it would raise the keyboard over the answer. */
export function returnToComposer(): void {
  if (!isTouchOnly()) focusComposer();
}
