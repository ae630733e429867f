import { setImmediate } from "node:timers/promises";

type Release = () => void;

/** After a turn that a person waited for, more are likely within this time: a request has several, and a page several requests. */
const BUSY_MS = 100;
const REST = { timesItsTurn: 2, longestMs: 100 };

class Line {
  private last: Promise<void> = Promise.resolve();

  async join(): Promise<Release> {
    const ahead = this.last;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.last = promise;
    await ahead;
    return resolve;
  }
}

/**
 * Who has the database next. Turns are taken in order of arrival, but the worker has only one place in the line, and rests
 * between its turns while people are being served. So a request waits for one job's transaction at most, and no job starves.
 */
export class Turns {
  private readonly everyone = new Line();
  private readonly background = new Line();
  private lastAsked = Number.NEGATIVE_INFINITY;

  takeForPerson(): Promise<Release> {
    this.lastAsked = performance.now();
    return this.take();
  }

  async takeInBackground(): Promise<Release> {
    const admitAnother = await this.background.join();
    const release = await this.take();
    const started = performance.now();
    return () => {
      release();
      if (started - this.lastAsked > BUSY_MS) return admitAnother();
      setTimeout(admitAnother, Math.min((performance.now() - started) * REST.timesItsTurn, REST.longestMs));
    };
  }

  async take(): Promise<Release> {
    const release = await this.everyone.join();
    // The engine blocks the event loop, so let the other sockets be read and written between turns.
    await setImmediate();
    return release;
  }
}
