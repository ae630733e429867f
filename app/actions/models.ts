"use server";

import { retryLocalModels } from "@/lib/models/status";
import { hasAccounts } from "@/lib/settings";
import { asPerson, attempt, type Result } from "./result";

export async function retryModelsAction(): Promise<Result<void>> {
  return (hasAccounts() ? asPerson : attempt)(async () => retryLocalModels());
}
