import { route } from "@/app/api/_http/route";
import { connect, disconnect } from "@/lib/lifecycle/connections";

export const PUT = route<"name">(async (_actor, { params, body }) => connect(params.name, await body()));
export const DELETE = route<"name">((_actor, { params }) => disconnect(params.name));
