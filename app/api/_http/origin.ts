/** Footnote's address as its caller knows it. The request guard has checked the host. */
export function originOf(headers: Headers): string {
  return `${headers.get("x-forwarded-proto")?.startsWith("https") ? "https" : "http"}://${headers.get("host")}`;
}

export const withUrl = <Webhook extends { path: string }>(
  { headers }: Request,
  webhook: Webhook,
): Webhook & { url: string } => ({
  ...webhook,
  url: originOf(headers) + webhook.path,
});
