/** Unsent text, by thread. It is kept in the browser, except a temporary chat's, which lasts only as long as the page. */
export class Drafts {
  private readonly unkept = new Map<string, string>();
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

  clear(): void {
    try {
      for (const name of Object.keys(localStorage)) if (name.startsWith(this.prefix)) localStorage.removeItem(name);
    } catch {
      // Storage is turned off, so it holds nothing.
    }
  }
}
