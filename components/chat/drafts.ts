const RESEND_MS = 3_600_000;

/** Unsent text, by thread. It is kept in the browser, except a temporary chat's, which lasts only as long as the page. */
export class Drafts {
  private readonly unkept = new Map<string, string>();
  private readonly sending = new Map<string, string[]>();
  private readonly watchers = new Map<string, () => void>();
  private readonly prefix: string;

  constructor(profileId: string) {
    this.prefix = `footnote-draft:${profileId}:`;
  }

  get(key: string): string {
    try {
      return this.unkept.get(key) ?? localStorage.getItem(this.prefix + key) ?? "";
    } catch {
      return "";
    }
  }

  set(key: string, text: string, { temporary = false } = {}): void {
    this.unkept.set(key, text);
    if (temporary) return;
    try {
      localStorage.removeItem(this.prefix + key);
      if (text) localStorage.setItem(this.prefix + key, text);
      this.unkept.delete(key);
    } catch {
      // Storage is full, or turned off.
    }
  }

  /** Calls back when text has come back into this draft. Returns the way to stop. */
  watch(key: string, onReturn: () => void): () => void {
    this.watchers.set(key, onReturn);
    return () => void this.watchers.delete(key);
  }

  /** Keeps a message aside until the server has it, and returns it to the draft if it does not get there. */
  async whileSending(
    key: string,
    text: string,
    options: { temporary: boolean },
    deliver: () => Promise<boolean>,
  ): Promise<void> {
    const keep = (texts: string[]): void => {
      this.sending.set(key, texts);
      this.set(`${key} sending`, texts.join("\n"), options);
    };
    keep([...(this.sending.get(key) ?? []), text]);
    const delivered = await deliver();
    const others = this.sending.get(key) ?? [];
    keep(others.toSpliced(others.indexOf(text), 1));
    if (delivered) this.set(`${key} attempt`, "");
    else this.giveBack(key, text, options);
  }

  /** The same for a text that is sent again soon after a try that seemed to fail, so that the server can tell. */
  idempotencyKey(key: string, text: string, options: { temporary?: boolean }): string {
    const [, id, at, tried] = /^(\w+) (\d+) (.*)$/s.exec(this.get(`${key} attempt`)) ?? [];
    const isUnderWay = (this.sending.get(key) ?? []).filter((each) => each === text).length > 1;
    if (id && tried === text && Date.now() - Number(at) < RESEND_MS && !isUnderWay) return id;
    const fresh = crypto.getRandomValues(new BigUint64Array(2)).join("");
    this.set(`${key} attempt`, `${fresh} ${Date.now()} ${text}`, options);
    return fresh;
  }

  /** Returns what an earlier page was still sending when it closed, unless that turns out to have arrived. */
  recover(key: string, lastSent: string | undefined): void {
    const text = this.sending.has(key) ? "" : this.get(`${key} sending`);
    if (!text) return;
    this.set(`${key} sending`, "");
    if (text.trim() === lastSent) this.set(`${key} attempt`, "");
    else this.giveBack(key, text);
  }

  /** Adds one draft to another, as when a new thread gets its id. */
  move(from: string, to: string, options: { temporary?: boolean }): void {
    this.giveBack(to, this.get(from), options);
    this.set(from, "");
  }

  private giveBack(key: string, text: string, options?: { temporary?: boolean }): void {
    this.set(key, [text, this.get(key)].filter(Boolean).join("\n"), options);
    this.watchers.get(key)?.();
  }

  clear(): void {
    try {
      for (const name of Object.keys(localStorage)) if (name.startsWith(this.prefix)) localStorage.removeItem(name);
    } catch {
      // Storage is turned off, so it holds nothing.
    }
  }
}
