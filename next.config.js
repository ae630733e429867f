// The packed app runs without this file, so it may hold only what takes effect in the build.
// As TypeScript, it would make every start load a compiler.
/** @type {import("next").NextConfig} */
const config = {
  serverExternalPackages: ["pg", "pg-boss", "postgres", "prom-client", "undici"],
  typescript: { ignoreBuildErrors: true }, // `npm run lint` checks types, and a first start need not wait for that
  devIndicators: false,
  outputFileTracingExcludes: { "*": ["node_modules/**"] }, // nothing reads the traces, and they are slow to collect
  headers: async () => [
    {
      source: "/:path*",
      headers: [
        { key: "referrer-policy", value: "same-origin" },
        { key: "x-content-type-options", value: "nosniff" },
      ],
    },
  ],
};

export default config;
