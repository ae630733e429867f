import { route } from "@/app/api/_http/route";
import { changeForAll } from "@/lib/lifecycle/administration";
import { connect, disconnect } from "@/lib/lifecycle/connections";

export const PUT = route<"name">((actor, { params, body }) =>
  changeForAll(actor, params.name, async () => connect(params.name, await body())),
);
export const DELETE = route<"name">((actor, { params }) =>
  changeForAll(actor, params.name, () => disconnect(params.name)),
);
