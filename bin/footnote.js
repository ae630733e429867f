#!/usr/bin/env node
import { nodeIsRecentEnough, rerunOn, settleIn, suitableNode } from "./node-runtime.js";

if (nodeIsRecentEnough()) {
  settleIn();
  await import(new URL("../dist/cli.js", import.meta.url).href);
} else {
  rerunOn(suitableNode());
}
