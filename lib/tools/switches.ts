import { stored, storeSettings } from "@/lib/db/stored-settings";

/** Servers and tools are on until they are switched off in Settings, for every profile. */

type Switch = "server" | "tool";

export function isOn(kind: Switch, name: string): boolean {
  return !stored().values[`off ${kind} ${name}`];
}

export function setSwitch(kind: Switch, name: string, on: boolean): Promise<void> {
  return storeSettings({ [`off ${kind} ${name}`]: on ? undefined : {} });
}
