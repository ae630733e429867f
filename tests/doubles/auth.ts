import { createHash, generateKeyPairSync, randomUUID, sign, verify } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { json, loopback } from "./loopback";

const KEY = "sb_publishable_test";
const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

/** Supabase Auth: ES256 tokens with a JWKS, PKCE links, and refresh tokens that work once. `mail` holds the links that it sent. */
export async function authDouble() {
  const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const kid = randomUUID();
  const [users, refreshTokens, links] = [new Map(), new Map(), new Map()];
  const state = { mail: [], tokenSeconds: 3_600, down: false, refreshes: 0 };
  const newUser = (email, password, data = {}) =>
    users.set(email, { id: randomUUID(), aud: "authenticated", email, password, user_metadata: data }).get(email);
  const shown = ({ password: _, ...user }) => user;

  function token(user, claims = {}, key = privateKey) {
    const now = Math.floor(Date.now() / 1_000);
    const payload = {
      ...{
        iss: `${server.url}/auth/v1`,
        aud: "authenticated",
        role: "authenticated",
        iat: now,
        exp: now + state.tokenSeconds,
      },
      ...{
        sub: user.id,
        email: user.email,
        user_metadata: user.user_metadata,
        session_id: randomUUID(),
        is_anonymous: false,
      },
      ...claims,
    };
    const signed = `${encode({ alg: "ES256", typ: "JWT", kid })}.${encode(payload)}`;
    return `${signed}.${sign("sha256", Buffer.from(signed), { key, dsaEncoding: "ieee-p1363" }).toString("base64url")}`;
  }
  function session(user, session_id = randomUUID()) {
    const refresh_token = randomUUID();
    refreshTokens.set(refresh_token, [user, session_id]);
    return {
      access_token: token(user, { session_id }),
      token_type: "bearer",
      expires_in: state.tokenSeconds,
      refresh_token,
      user: shown(user),
    };
  }
  function bearerOf({ authorization = "" }) {
    const [head, body, signature = ""] = authorization.slice(7).split(".");
    const genuine = verify(
      "sha256",
      Buffer.from(`${head}.${body}`),
      { key: publicKey, dsaEncoding: "ieee-p1363" },
      Buffer.from(signature, "base64url"),
    );
    return genuine ? users.get(JSON.parse(Buffer.from(body, "base64url")).email) : undefined;
  }
  function send(user, { body, query }) {
    const [code, url] = [randomUUID(), new URL(query.get("redirect_to"))];
    links.set(code, { user, challenge: body.code_challenge });
    url.searchParams.set("code", code);
    state.mail.push({ to: user.email, url: url.href, code });
  }
  const taken = (map, key) => [map.get(key), map.delete(key)][0];
  const confirmed = (user) => session(Object.assign(user, { confirmed: true }));

  /** Each returns a reply's body, or its status and error code. */
  const routes = {
    "/.well-known/jwks.json": () => ({
      keys: [{ ...publicKey.export({ format: "jwk" }), kid, alg: "ES256", key_ops: ["verify"] }],
    }),
    "/signup"(request) {
      const { email, password, data } = request.body;
      if (!users.has(email)) send(newUser(email, password, data), request);
      return shown(users.get(email));
    },
    "/otp"(request) {
      const { email, create_user } = request.body;
      if (!users.has(email) && !create_user) return [422, "otp_disabled"];
      send(users.get(email) ?? newUser(email), request);
      return {};
    },
    "/recover"(request) {
      if (users.has(request.body.email)) send(users.get(request.body.email), request);
      return {};
    },
    "/verify"({ body }) {
      const link = taken(links, body.token_hash);
      return link ? confirmed(link.user) : [403, "otp_expired"];
    },
    "/token password"({ body }) {
      const user = users.get(body.email);
      if (!user || user.password !== body.password) return [400, "invalid_credentials"];
      return user.confirmed ? session(user) : [400, "email_not_confirmed"];
    },
    "/token pkce"({ body }) {
      const link = taken(links, body.auth_code);
      if (!link) return [404, "flow_state_not_found"];
      return createHash("sha256").update(body.code_verifier).digest("base64url") === link.challenge
        ? confirmed(link.user)
        : [400, "bad_code_verifier"];
    },
    async "/token refresh_token"({ body }) {
      state.refreshes++;
      const held = taken(refreshTokens, body.refresh_token);
      await sleep(100);
      return held ? session(...held) : [400, "refresh_token_already_used"];
    },
    "/user"({ method, headers, body }) {
      const user = bearerOf(headers);
      if (user && method === "PUT") user.password = body.password;
      return user ? shown(user) : [403, "bad_jwt"];
    },
    "/logout": () => ({}),
  };
  const server = await loopback(async (request, response) => {
    const { path, query, headers } = request;
    const route = routes[`${path.replace(/^\/auth\/v1/, "")} ${query.get("grant_type") ?? ""}`.trim()];
    const reply = state.down ? [503] : headers.apikey !== KEY ? [401] : route ? await route(request) : [404];
    if (!Array.isArray(reply)) return json(response, 200, reply);
    json(response, reply[0], { code: reply[1], message: reply[1] }, { "x-supabase-api-version": "2024-01-01" });
  });
  const user = (email) => users.get(email) ?? Object.assign(newUser(email, "correct horse"), { confirmed: true });
  return Object.assign(state, server, {
    settings: { SUPABASE_URL: server.url, SUPABASE_PUBLISHABLE_KEY: KEY },
    /** An account that exists at Supabase, whose password is "correct horse". */
    user,
    token: (email, claims, key) => token(user(email), claims, key),
    cookie: (email) =>
      `sb-127-auth-token=base64-${encode({ ...session(user(email)), expires_at: Math.floor(Date.now() / 1_000) - 5 })}`,
  });
}
