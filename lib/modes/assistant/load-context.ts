import { asActor } from "@/lib/db/client";
import { languageOf } from "@/lib/language/detect";
import { modelFor } from "@/lib/models/choose";
import { loadEntailmentModel } from "@/lib/models/entailment";
import { maySearchUnasked } from "@/lib/runs/approvals";
import { readThread } from "@/lib/threads/threads";
import { findWindow } from "@/lib/threads/window";
import { readBackground } from "@/lib/turn/background";
import { noteDestination } from "@/lib/turn/destination";
import { sortAddresses } from "@/lib/turn/evidence/typed-pages";
import type { Step } from "@/lib/turn/state";
import { readPageRequest } from "@/lib/turn/understand/page-request";
import { readRequest } from "@/lib/turn/understand/request";
import { type Understanding, understandLocally } from "@/lib/turn/understand/understanding";
import { replyOf } from "./forget-requests";
import { mediaToRemember } from "./media-memories";
import { recallFor } from "./recall";

/** Classifies the message and recalls what bears on it, while the profile and the recent conversation are loaded. */
export const loadContext: Step = async ({ fetching }, turn) => {
  const { actor, threadId, question } = turn;
  const hasHistory = question.parentId !== null;
  const answers = !question.details.check && !turn.correction;
  const { asked, mentioned = [] } = answers ? await readPageRequest(actor, question.text, hasHistory) : {};
  // First, so that the embedder has its work while the database does the rest.
  const reading = Promise.resolve(asked?.request ?? readRequest(actor, question.text)).then(async (request) => {
    const own = asked?.understanding ?? understandLocally(question.text, request, hasHistory);
    const understanding: Understanding = (await replyOf(turn)) ? { ...own, task: "forget" } : own;
    return { request, understanding, recalled: await recallFor(turn, request, understanding) };
  });
  const loading = asActor(actor, async (tx) => {
    const thread = await readThread(tx, threadId);
    const window = await findWindow(tx, question.parentId);
    return { thread, window, background: await readBackground(tx, thread, window) };
  });
  // A provider's failure is reported by the step that needs it. One that looks hopeless does not tie the thread to itself.
  const noting = modelFor("chat", turn.choice).then(
    async (model) => {
      if (model && !model.warning && !question.details.check) await noteDestination(turn, model);
      return model !== undefined;
    },
    () => false,
  );
  const [{ thread, ...loaded }, { recalled, ...read }, hasModel] = await Promise.all([loading, reading, noting]);
  // Quote mode checks nothing, but a draft.
  if (loaded.background.documents.length && (hasModel || question.details.check))
    loadEntailmentModel(languageOf(question.text, "en"));
  const addresses = { asked: asked?.addresses ?? [], mentioned };
  return {
    ...loaded,
    ...read,
    pages: await sortAddresses(addresses, fetching, turn, loaded.background.profile.timeZone ?? undefined),
    ...(mediaToRemember(question.text, loaded.background).length > 0 && {
      understanding: { ...read.understanding, task: "remember" },
    }),
    recalled: loaded.background.memoryPaused ? [] : recalled,
    search: maySearchUnasked(thread) ? "permitted" : "unasked",
  };
};
