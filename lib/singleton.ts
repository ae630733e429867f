const KEY = Symbol.for("footnote.runtime");

/** One value per process. Next loads a module more than once, so pools, caches and children live on `globalThis`. */
export function singleton<Value>(name: string, create: () => Value): Value {
  const holder = globalThis as { [KEY]?: Map<string, unknown> };
  holder[KEY] ??= new Map();
  if (!holder[KEY].has(name)) holder[KEY].set(name, create());
  return holder[KEY].get(name) as Value;
}

export function dropSingletons(...names: string[]): void {
  for (const name of names) (globalThis as { [KEY]?: Map<string, unknown> })[KEY]?.delete(name);
}
