import type { ThreadView } from "@/lib/runs/views";

/** A thread is read a page at a time. These join a page to what is shown already. */

/** Beyond this, the far end is let go, since every message in the page slows down every frame. */
export const MOST_SHOWN = 160;

/** A message that has not changed stays the same object, so that it is not drawn again. */
export function replacing(shown: ThreadView, page: ThreadView): ThreadView {
  const known = new Map(shown.messages.map((message) => [message.id, message]));
  // An action brings a date, and the HTTP API its text. As JSON they are the same.
  const messages = page.messages.map((message) => {
    const old = known.get(message.id);
    return old && JSON.stringify(old) === JSON.stringify(message) ? old : message;
  });
  return { ...page, messages };
}

/** Keeps the messages that lead up to the page, if they are shown. */
export function continuing(shown: ThreadView, page: ThreadView): ThreadView {
  const fresh = replacing(shown, page);
  const joint = shown.messages.findIndex(({ id }) => id === page.messages[0]?.parentId);
  if (joint < 0) return fresh;
  const all = [...shown.messages.slice(0, joint + 1), ...fresh.messages];
  return { ...fresh, earlier: shown.earlier || all.length > MOST_SHOWN, messages: all.slice(-MOST_SHOWN) };
}

/** Puts the page before what is shown, unless the branch has changed while it was on its way. */
export function preceding(shown: ThreadView, page: ThreadView): ThreadView {
  if (shown.messages[0]?.parentId !== page.messages.at(-1)?.id) return shown;
  const all = [...page.messages, ...shown.messages];
  return {
    ...shown,
    earlier: page.earlier,
    later: shown.later || all.length > MOST_SHOWN,
    messages: all.slice(0, MOST_SHOWN),
  };
}

/** Puts the page after what is shown, unless the person has gone elsewhere while it was on its way. */
export function succeeding(shown: ThreadView, page: ThreadView): ThreadView {
  const follows = shown.later && shown.messages.at(-1)?.id === page.messages[0]?.parentId;
  return follows ? continuing(shown, page) : shown;
}

/** Takes the thread's last page, without moving someone who is reading in its middle. */
export function refreshing(shown: ThreadView, last: ThreadView): ThreadView {
  const { messages, earlier, later } = shown;
  return later ? { ...last, messages, earlier, later } : continuing(shown, last);
}
