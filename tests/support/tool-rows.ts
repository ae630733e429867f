import { asActor } from "@/lib/db/client";
import { storeFile } from "@/lib/tools/files";
import { allowTool } from "@/lib/tools/permissions";

/** Gives a thread's last answer a call with a file of several pieces, and its person an expense and a permission. */
export async function addToolRows({ actor, view }) {
  const { id } = (await view()).messages.at(-1);
  const content = Buffer.alloc(1_200_000, "chart");
  const file = await storeFile(actor, id, { name: "chart.png", mime: "image/png", content });
  const tool = { name: "charts__draw", title: "Draw", server: "charts", identity: "abc" };
  const calls = [
    { id: "a1b2c3d4e", ...tool, step: 0, at: 0, input: "{}", status: "done", text: "Drawn.", parts: [file] },
  ];
  await asActor(actor, async (tx) => {
    await tx`update messages set details = details || ${JSON.stringify({ calls })}::text::jsonb where id = ${id}`;
    await allowTool(tx, tool);
    await tx`insert into expenses (number, date, amount, currency, category) values (1, '2026-03-01', 4.5, 'NOK', 'Ferry')`;
    await tx`update profiles set last_expense_number = 1`;
  });
}
