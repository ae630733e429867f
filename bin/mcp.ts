export { serveMcp } from "./client/mcp";
