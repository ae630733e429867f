import { messageOf } from "@/lib/errors";
import { limitMemory, stopWithParent, tellParent } from "@/lib/programs";
import { clip } from "@/lib/text";
import { evaluate } from "@/lib/tools/arithmetic/evaluate";

stopWithParent();
limitMemory(400);
process.on("message", (expression: string) => {
  try {
    tellParent(evaluate(expression));
  } catch (error) {
    tellParent({ error: clip(messageOf(error), 400) });
  }
});
evaluate("1 + 1"); // the library builds itself on first use, which must not count against an expression's time
tellParent("ready");
