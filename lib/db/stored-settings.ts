import {
  CONNECTION_NAMES,
  type ConnectionName,
  type ConnectionValues,
  fieldsOf,
  lockOn,
  type Preset,
} from "@/lib/connections";
import { settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { asServer } from "./client";
import { seal, unseal } from "./sealing";

/** What was entered in Settings. It belongs to the server, and fills in what the environment leaves unset. */
export type Stored = { [Name in ConnectionName]?: ConnectionValues } & {
  model?: { provider: string; id: string };
  /** A model server that the person has named. */
  [name: `server ${string}`]: { preset: Preset; address: string; key?: string } | undefined;
  /** A model's window and whether it sees, as they were chosen, and what calls have shown of a model. */
  [name: `window ${string}`]: { tokens: number } | undefined;
  [name: `vision ${string}`]: { sees: boolean } | undefined;
  [name: `learned ${string}`]: object | undefined;
  /** A tool or a server that has been switched off. */
  [name: `off ${string}`]: object | undefined;
};

interface Loaded {
  values: Stored;
  /** Stored under another secret. */
  unreadable: string[];
  /** The rows as they were last read, and the settings that they were laid over. */
  rows?: string;
  over?: object;
  /** Reads can overtake each other, and an older one must not undo a newer. */
  reads: number;
  applied: number;
}

export function stored(): Loaded {
  return singleton("stored settings", () => ({ values: {}, unreadable: [], reads: 0, applied: 0 }));
}

/** Brings this process's settings up to date with the database. */
export async function loadStoredSettings(): Promise<void> {
  const state = stored();
  const read = ++state.reads;
  const rows = await asServer(
    (tx) => tx<{ name: string; sealed: string }[]>`select name, sealed from stored_settings order by name`,
  );
  if (read < state.applied) return;
  state.applied = read;
  const current = settings();
  if (JSON.stringify(rows) === state.rows && current === state.over) return;

  const opened = rows.map(({ name, sealed }) => ({ name, text: unseal(name, sealed) }));
  const values: Stored = Object.fromEntries(
    opened.flatMap(({ name, text }) => (text ? [[name, JSON.parse(text)]] : [])),
  );
  for (const name of CONNECTION_NAMES) {
    if (lockOn(name, current.environment)) continue;
    for (const [field, setting] of fieldsOf(name)) current[setting] = values[name]?.[field];
  }
  Object.assign(state, {
    values,
    unreadable: opened.flatMap(({ name, text }) => (text ? [] : name)),
    rows: JSON.stringify(rows),
    over: current,
  });
}

/** Stores each value, or removes it if it is undefined. Other processes see the change when they next load. */
export async function storeSettings(changes: Record<string, object | undefined>): Promise<void> {
  const rows = Object.entries(changes).map(([name, value]) => ({
    name,
    sealed: value && seal(name, JSON.stringify(value)),
  }));
  await asServer(async (tx) => {
    for (const { name, sealed } of rows) {
      await (sealed
        ? tx`insert into stored_settings values (${name}, ${sealed}) on conflict (name) do update set sealed = excluded.sealed`
        : tx`delete from stored_settings where name = ${name}`);
    }
  });
  await loadStoredSettings();
}
