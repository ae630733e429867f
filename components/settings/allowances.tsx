import type { ReactNode } from "react";
import { Row, Rows } from "@/components/ui/rows";
import { Section } from "@/components/ui/section";
import type { Allowances as Used } from "@/lib/access/allowances";

const written = (value: number): string => Math.ceil(value).toLocaleString("en");

export function Allowances({ tokens, bytes }: Used): ReactNode {
  if (!tokens.limit && !bytes.limit) return null;
  return (
    <Section id="limits" title="Your limits">
      <Rows label="Limits">
        {tokens.limit && (
          <Row name="Tokens today" about={`${written(tokens.used)} of ${written(tokens.limit)}, until midnight UTC`} />
        )}
        {bytes.limit && (
          <Row name="Storage" about={`${written(bytes.used / 2 ** 20)} of ${written(bytes.limit / 2 ** 20)} MB`} />
        )}
      </Rows>
    </Section>
  );
}
