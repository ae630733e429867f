export { startTracing } from "@/lib/telemetry/exporter";
