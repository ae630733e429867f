import assert from "node:assert/strict";
import { threadOf } from "@/bench/chat-history";
import { type Double, tagged } from "@/bench/rig/double";
import { fact, madeUpPdf } from "@/bench/rig/made-up";
import { type Person, Refused } from "@/bench/rig/person";
import { until } from "@/bench/rig/processes";
import type { Turn } from "@/lib/runs/views";

/** What a person is doing when something is killed, and what must be true afterwards. */

export interface Attempt {
  name: string;
  /** May fail at any point. */
  act(): Promise<void>;
  /** Throws if something was lost, doubled or is stuck. It finishes what was cut off, as a person would, and can be run again. */
  check(): Promise<void>;
}

type Activity = (person: Person, double: Double, n: number) => Attempt;

interface View {
  title: string | null;
  messages: { role: string; text: string; status: string; siblings?: string[] }[];
  approval: { id: string } | null;
}

const atRest = (person: Person, thread: string): Promise<View> =>
  until("a thread's run has ended", async () => {
    const view = await person.call<View>(`/threads/${thread}`);
    return view.messages.every(({ status }) => status !== "running") && view;
  }).then((view) => {
    const doubled = view.messages.some(({ role, siblings }, n) => siblings || role !== (n % 2 ? "assistant" : "user"));
    assert.ok(!doubled, "a question or an answer is there twice");
    return view;
  });

const chat: Activity = (person, _double, n) => {
  const { text, answer } = tagged(`chat${n}`, 30, 20);
  const acknowledged: { thread?: string; message?: boolean; turn?: Turn; memory?: string } = {};
  return {
    name: "chat",
    async act() {
      acknowledged.thread = await person.thread();
      const accepted = (): void => {
        acknowledged.message = true;
      };
      acknowledged.turn = (await person.say(acknowledged.thread, text, { accepted })).turn;
      acknowledged.memory = (await person.call("/memories", { content: fact(n) })).id;
    },
    async check() {
      const { thread, message, turn, memory } = acknowledged;
      if (!thread) return;
      const { messages } = await atRest(person, thread);
      const copies = messages.filter((each) => each.text === text).length;
      assert.ok(message ? copies === 1 : copies <= 1, `a message is there ${copies} times`);
      if (turn?.status === "done") assert.equal(messages[1]?.text, answer, "a finished answer has changed");
      else if (copies) assert.ok(answer.startsWith(messages[1]?.text ?? "?"), "a partial answer is garbled");
      if (memory) await person.call(`/memories/${memory}`);
      if (!copies || messages.length > 2) return;
      await until(
        "a thread has its title",
        async () => (await person.call<View>(`/threads/${thread}`)).title === "A written title",
      );
      if (turn?.status !== "done")
        assert.equal((await person.say(thread, tagged("again", 2).text)).turn?.status, "done");
    },
  };
};

const upload: Activity = (person, _double, n) => {
  const PAGES = 25;
  const pdf = madeUpPdf(PAGES, n * 100, 3);
  const acknowledged: { thread?: string; id?: string } = {};
  return {
    name: "upload",
    async act() {
      acknowledged.thread = await person.thread();
      acknowledged.id = await person.upload(acknowledged.thread, await pdf);
      await person.whenDocument(acknowledged.id, "searchable", 30);
    },
    async check() {
      const { thread } = acknowledged;
      if (!thread) return;
      acknowledged.id ??= await person.upload(thread, await pdf);
      assert.equal(await person.whenDocument(acknowledged.id, "ready", 180), PAGES);
      await until("a thread has one document", async () => {
        const { documents } = await person.call<{ documents: object[] }>(`/threads/${thread}/documents`);
        return documents.length === 1;
      });
      const { passages } = await person.call<{ passages: { page: number }[] }>(`/threads/${thread}/search`, {
        query: "numbered shelf",
        limit: 100,
      });
      const pages = passages.map(({ page }) => page).sort((a, b) => a - b);
      assert.deepEqual(
        pages,
        Array.from({ length: PAGES }, (_, page) => page + 1),
        "each page has one passage",
      );
    },
  };
};

const importing: Activity = (person, _double, n) => {
  const [name, THREADS, MESSAGES] = [`Imported${n}x`, 4, 6];
  const history = { threads: Array.from({ length: THREADS }, (_, each) => threadOf(`${name}${each}`, MESSAGES, each)) };
  let acknowledged = false;
  const act = async (): Promise<void> => {
    await person.call("/import", history);
    acknowledged = true;
  };
  return {
    name: "import",
    act,
    async check() {
      if (!acknowledged) await act();
      const { threads } = await person.call<{ threads: { id: string }[] }>(`/threads?q=${name}`);
      const lengths = await Promise.all(threads.map(async ({ id }) => (await atRest(person, id)).messages.length));
      assert.deepEqual(lengths, Array(THREADS).fill(MESSAGES), "an import has each thread and message once");
    },
  };
};

const approval: Activity = (person, double, n) => {
  const query = `weather ${person.profileId} ${n}`;
  const acknowledged: { thread?: string; approval?: string; decision?: boolean; turn?: Turn } = {};
  const approve = async (): Promise<void> => {
    const accepted = (): void => {
      acknowledged.decision = true;
    };
    const path = `/approvals/${acknowledged.approval}`;
    acknowledged.turn = (await person.follow(path, { decision: "approve", query }, { accepted })).turn;
  };
  return {
    name: "approval",
    async act() {
      acknowledged.thread = await person.thread();
      acknowledged.approval = (
        await person.say(acknowledged.thread, "What is the weather in Oslo today?")
      ).turn?.approval?.id;
      assert.ok(acknowledged.approval, "no approval was asked for");
      await approve();
    },
    async check() {
      if (!acknowledged.thread) return;
      const { approval: waiting } = await atRest(person, acknowledged.thread);
      acknowledged.approval ??= waiting?.id;
      if (!acknowledged.approval) return;
      if (waiting) {
        assert.ok(!acknowledged.decision, "a decision was lost");
        assert.equal(await double.count(`search ${query}`), 0, "a search ran without its approval");
        await approve();
        assert.equal(acknowledged.turn?.status, "done", "a waiting approval could not be taken up");
      }
      await assert.rejects(approve(), (error) => error instanceof Refused && error.status === 409);
      const searches = await double.count(`search ${query}`);
      assert.ok(
        acknowledged.turn?.status === "done" ? searches === 1 : searches <= 1,
        `a search ran ${searches} times`,
      );
    },
  };
};

export const ACTIVITIES: Activity[] = [chat, upload, importing, approval];
