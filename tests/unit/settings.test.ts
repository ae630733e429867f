import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { assertAccepted } from "@/lib/access/accounts/client";
import { refusalOf } from "@/lib/access/request-guard";
import { returnPath } from "@/lib/access/return-path";
import { parseSettings, SETTING_NAMES } from "@/lib/settings";

it.each([
  [{ PORT: "80.5" }, /^PORT must be a whole number/],
  [{ MODEL_PROVIDER: "gpt" }, /^MODEL_PROVIDER must be one of groq/],
  [{ MODEL_PROVIDER: "groq" }, /needs GROQ_API_KEY/],
  [{ SEARXNG_URL: "localhost:8080" }, /^SEARXNG_URL must be an address/],
  [{ DATABASE_URL: "mysql://root:secret@db/app" }, /^DATABASE_URL must look like postgres:/],
  [{ CRAG_WEAK_SCORE: "0.9" }, /cannot be above/],
  [{ SUPABASE_URL: "https://project.example" }, /^SUPABASE_URL needs SUPABASE_PUBLISHABLE_KEY/],
])("refuses %j", (environment, message) => {
  expect(() => parseSettings(environment)).toThrow(message);
});

it.each([
  ["0.0.0.0", "http://127.0.0.1:11434"],
  ["box:9000", "http://box:9000"],
  ["https://box.example/api/", "https://box.example"],
])("reads OLLAMA_HOST=%s as Ollama does", (OLLAMA_HOST, address) => {
  expect(parseSettings({ OLLAMA_HOST, PORT: " " })).toMatchObject({ OLLAMA_HOST: address, PORT: 3000 });
});

it.each(["docs/configuration.md", ".env.example"])("has every setting in %s", (file) => {
  const text = readFileSync(file, "utf8");
  expect(SETTING_NAMES.filter((name) => !text.includes(name))).toEqual([
    "FOOTNOTE_PACKAGE_DIR",
    "FOOTNOTE_DB_SOCKET",
    "FOOTNOTE_MODEL_SOCKET",
  ]);
});

it.each([
  [{ host: "localhost:3000" }, {}, true],
  [{ host: "[::1]:3000", origin: "http://[::1]:3000" }, {}, true],
  [{ host: "localhost:3000", origin: "http://localhost:4000" }, {}, false],
  [{ host: "localhost:3000", origin: "null" }, {}, false],
  [{ host: "127.0.0.1.other.example" }, {}, false],
  [{ host: "other.example@localhost" }, {}, false],
  [{}, {}, false],
  [{ host: "192.0.2.5:3000" }, {}, false],
  [{ host: "192.0.2.5:3000" }, { FOOTNOTE_ALLOW_NETWORK: "anyone-can-open-every-profile" }, true],
  [{ host: "notes.example", origin: "https://notes.example" }, { FOOTNOTE_ALLOWED_HOSTS: "Notes.example" }, true],
])("decides on a request with %j under %j", (headers, environment, allowed) => {
  expect(refusalOf(headers, parseSettings(environment)) === undefined).toBe(allowed);
});

it.each([
  ["postgres://u:p@db.example/app", "require"],
  ["postgres://u:p@10.0.0.5:6543/app?application_name=x", "require"],
  ["postgres://u:p@db.example/app?sslmode=disable", "disable"],
  ["postgres://u:p@db.example/app?sslmode=verify-full", "verify-full"],
  ["postgres://u:p@localhost/app", null],
  ["postgres://u:p@[::1]/app", null],
])("reaches %s with the sslmode %s", (DATABASE_URL, mode) => {
  expect(new URL(parseSettings({ DATABASE_URL }).databaseUrl).searchParams.get("sslmode")).toBe(mode);
});

it.each([
  ["/t/1?x=1#m", "/t/1?x=1#m"],
  ["//other.example/", "/"],
  ["/\\other.example", "/"],
  ["/.//other.example", "/"],
  ["https://other.example/", "/"],
  ["/sign-in?next=/", "/"],
])("returns from signing in for %j to %j", (given, path) => {
  expect(returnPath(given)).toBe(path);
});

it.each([
  [{ status: 500, message: "Error sending confirmation email" }, /SMTP settings/],
  [{ status: 500, message: "Database error" }, /not answering/],
  [{ status: 429, code: "over_email_send_rate_limit", message: "email rate limit exceeded" }, /in an hour/],
  [
    { status: 429, code: "over_email_send_rate_limit", message: "you can only request this after 41 seconds." },
    /42 seconds/,
  ],
])("says what Supabase Auth's %j means", (error, words) => {
  expect(() => assertAccepted(error)).toThrow(words);
});
