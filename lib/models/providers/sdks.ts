/** Makers' packages that read an address from the environment as they load, and throw if it is blank. To Footnote, blank is unset. */

function unsetIfBlank(name: string): void {
  if (!process.env[name]?.trim()) delete process.env[name];
}

export function loadOpenAi(): Promise<typeof import("@ai-sdk/openai")> {
  unsetIfBlank("OPENAI_BASE_URL");
  return import("@ai-sdk/openai");
}

export function loadAnthropic(): Promise<typeof import("@ai-sdk/anthropic")> {
  unsetIfBlank("ANTHROPIC_BASE_URL");
  return import("@ai-sdk/anthropic");
}
