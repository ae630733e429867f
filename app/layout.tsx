import type { Metadata, Viewport } from "next";
import type { ReactNode } from "react";
import "./globals.css";
import { readPreference } from "./preferences";

export const metadata: Metadata = { title: { default: "Footnote", template: "%s · Footnote" } };
// A phone's keyboard then shrinks the page, and does not cover the composer.
export const viewport: Viewport = { interactiveWidget: "resizes-content" };
export const dynamic = "force-dynamic";

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <html lang="en" data-theme={await readPreference("theme")}>
      <body>{children}</body>
    </html>
  );
}
