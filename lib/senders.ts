/** Who can send webhooks, as people name them. */
export const SENDERS = { github: "GitHub", slack: "Slack", linear: "Linear", standard: "Webhook" } as const;
