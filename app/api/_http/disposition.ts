/** A Content-Disposition header for a name that a person or a model wrote. */
export function disposition(kind: "attachment" | "inline", name: string): string {
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return `${kind}; filename*=UTF-8''${encoded}`;
}
