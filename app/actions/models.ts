"use server";

import { retryLocalModels } from "@/lib/models/status";
import { attempt, type Result } from "./result";

export async function retryModelsAction(): Promise<Result<void>> {
  return attempt(async () => retryLocalModels());
}
