import { entitiesIn } from "@/lib/memory/entities";
import { clip, oneLine, storable } from "@/lib/text";
import { type Payload, textAt } from "./payload";
import type { WebhookSource } from "./signatures";

/** From each sender's payloads to one kind of event. A type that is not known is described from whatever it has. */

export interface NewEvent {
  title: string;
  /** The title, and then what was written. */
  text: string;
  url: string | null;
  entities: string[];
  at: Date;
}

interface Described {
  title: (string | false)[];
  body?: string;
  url?: string;
  entities?: string[];
  at?: string;
}

const spaced = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|[_.]/g, " ").toLowerCase();
const quoted = (text: string): string => text && `“${clip(oneLine(text), 150)}”`;
const NOISE = /\b(token|secret|password|signature|api ?key|authorization)\b/;

function leaves(value: unknown, name = ""): string[] {
  if (typeof value !== "object") return value === "" ? [] : [`${spaced(name)}: ${value}`];
  return Object.entries(value ?? {})
    .slice(0, 50)
    .flatMap(([key, each]) => (NOISE.test(spaced(key)) ? [] : leaves(each, Array.isArray(value) ? name : key)));
}
const listed = (value: unknown): string =>
  leaves(value ?? {}, "data")
    .slice(0, 50)
    .join("\n");

function github(type: string, payload: Payload): Described {
  const at = (...paths: string[]): string => textAt(payload, ...paths);
  const [who, place] = [at("sender.login", "pusher.name"), at("repository.full_name", "organization.login")];
  const where = place && `in ${place}`;
  if (type === "push") {
    const commits = Array.isArray(payload.commits) ? payload.commits : [];
    const did = payload.deleted ? "deleted" : `pushed ${commits.length} commit${commits.length === 1 ? "" : "s"} to`;
    const body = commits.map((commit) => textAt(commit, "message").split("\n")[0]).join("\n");
    return {
      title: [who, did, at("ref").replace(/^refs\/\w+\//, ""), where],
      body,
      url: at("compare"),
      entities: [who, place],
    };
  }
  const subject =
    ["pull_request", "issue", "discussion", "release", "alert", type].find((key) => typeof payload[key] === "object") ??
    type;
  const of = (...keys: string[]): string => at(...keys.map((key) => `${subject}.${key}`));
  const action =
    at("action") === "closed" && at("pull_request.merged_at") ? "merged" : spaced(at("action")) || "triggered";
  const did = payload.comment
    ? action === "created"
      ? "commented on"
      : `${action} a comment on`
    : payload.review
      ? `reviewed (${spaced(at("review.state"))})`
      : action;
  const noun = at("issue.pull_request.url") ? "pull request" : spaced(subject);
  const name = of("title", "display_title", "name", "tag_name") || at("ref", "context", "member.login");
  const { sender: _, repository: __, organization: ___, ...rest } = payload;
  const outcome = of("conclusion") || at("state");
  return {
    title: [who, did, noun, of("number") && `#${of("number")}`, quoted(name), where, outcome && `(${outcome})`],
    body:
      at("comment.body", "review.body") ||
      of("body", "description") ||
      at("description", "zen") ||
      (name ? "" : listed(rest)),
    url: at("comment.html_url", "review.html_url") || of("html_url") || at("repository.html_url"),
    entities: [who, place, at("assignee.login"), at("label.name")],
    at: at("comment.updated_at", "review.submitted_at") || of("updated_at", "published_at"),
  };
}

function slack(type: string, payload: Payload): Described {
  const at = (...paths: string[]): string => textAt(payload, ...paths);
  const who = at("event.user_profile.real_name", "event.username", "event.user", "event.message.user", "user_name");
  const [channel, time] = [at("event.channel", "event.item.channel", "channel_id"), at("event.ts", "event.event_ts")];
  const said = at("event.text", "event.message.text", "text")
    .replace(/<([^<>|]*)(?:\|([^<>]*))?>/g, (_, target: string, label?: string) => label ?? target)
    .replace(/&(lt|gt|amp);/g, (_, name: "lt" | "gt" | "amp") => ({ lt: "<", gt: ">", amp: "&" })[name]);
  const place = at("channel_name") || channel;
  return {
    title: [who, said ? "wrote" : spaced(type), place && `in ${place}`],
    body: said || listed(payload.event),
    url:
      channel &&
      `https://slack.com/archives/${encodeURIComponent(channel)}${/^[\d.]+$/.test(time) ? `/p${time.replace(".", "")}` : ""}`,
    entities: [who, place],
    at: time && (new Date(Number(time) * 1_000).toJSON() ?? ""),
  };
}

function linear(type: string, payload: Payload): Described {
  const at = (...paths: string[]): string => textAt(payload, ...paths);
  const who = at("actor.name", "data.user.name", "data.creator.name");
  const did = at("action").replace(/^(create|update|remove)$/, "$1d");
  const [key, state, assignee] = [
    at("data.identifier", "data.issue.identifier"),
    at("data.state.name"),
    at("data.assignee.name"),
  ];
  return {
    title: [
      who,
      did,
      spaced(type),
      Boolean(at("data.issue.title")) && "on",
      key,
      quoted(at("data.title", "data.issue.title", "data.name")),
      state && `(${state})`,
    ],
    body: [at("data.body", "data.description"), assignee && `Assigned to ${assignee}.`].filter(Boolean).join("\n"),
    url: at("url", "data.url"),
    entities: [who, key, assignee, at("data.team.name"), at("data.project.name")],
    at: at("createdAt"),
  };
}

function standard(type: string, payload: Payload): Described {
  const { type: _, timestamp: __, ...rest } = payload;
  return {
    title: [spaced(type), quoted(textAt(payload, "data.title", "data.name", "title"))],
    body: listed(rest),
    url: textAt(payload, "data.url", "data.html_url", "data.link", "url"),
    at: textAt(payload, "timestamp"),
  };
}

export function normalise(source: WebhookSource, type: string, payload: Payload, receivedAt: Date): NewEvent {
  const described = { github, slack, linear, standard }[source](type, payload);
  const title = clip(oneLine(storable(described.title.filter(Boolean).join(" "))), 300) || type;
  const text = clip(storable(`${title}\n${described.body ?? ""}`).trim(), 4_000);
  const url = URL.parse(described.url ?? "");
  const at = new Date(/^[12]\d{3}-/.test(described.at ?? "") ? (described.at ?? "") : Number.NaN);
  const names = [...(described.entities ?? []), ...entitiesIn(clip(text, 1_000)).map(({ name }) => name)];
  return {
    title,
    text,
    url: url && /^https?:$/.test(url.protocol) && url.href.length <= 2_000 ? url.href : null,
    entities: [
      ...new Set(names.filter((name) => name && !name.startsWith("my ")).map((name) => clip(oneLine(name), 100))),
    ].slice(0, 20),
    at: at < receivedAt ? at : receivedAt,
  };
}
