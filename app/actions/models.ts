"use server";

import { changeForAll } from "@/lib/lifecycle/administration";
import { downloadBuiltinModel } from "@/lib/lifecycle/model-settings";
import { cancelDownload } from "@/lib/models/builtin/download";
import { retryLocalModels } from "@/lib/models/status";
import { hasAccounts } from "@/lib/settings";
import { asPerson, attempt, type Result } from "./result";

export async function retryModelsAction(): Promise<Result<void>> {
  return (hasAccounts() ? asPerson : attempt)(async () => retryLocalModels());
}

/** In local mode the first screen offers the download, before there is a profile to act as. */
function changeDownload(change: () => Promise<void>): Promise<Result<void>> {
  return hasAccounts() ? asPerson((actor) => changeForAll(actor, "built-in model", change)) : attempt(change);
}

export async function downloadModelAction(): Promise<Result<void>> {
  return changeDownload(async () => downloadBuiltinModel());
}

export async function cancelDownloadAction(): Promise<Result<void>> {
  return changeDownload(cancelDownload);
}
