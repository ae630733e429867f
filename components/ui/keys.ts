import type { KeyboardEvent } from "react";

/** Safari ends a composition before the keydown of the key that confirms it, and marks that key as 229. */
export const isComposing = ({ nativeEvent, keyCode }: KeyboardEvent): boolean =>
  nativeEvent.isComposing || keyCode === 229;

/** A phone's keyboard has no Shift+Enter, so there Enter makes a new line and the button sends. */
export function sends(event: KeyboardEvent): boolean {
  if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return false;
  return event.ctrlKey || event.metaKey || !isTouchOnly();
}

export const isTouchOnly = (): boolean => matchMedia("(pointer: coarse) and (hover: none)").matches;
