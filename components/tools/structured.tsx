import type { ReactNode } from "react";

type Fields = Record<string, unknown>;

const MOST_COLUMNS = 12;
const isRecord = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isFlat = (value: unknown): boolean => typeof value !== "object" || value === null;
const cell = (value: unknown): string => (value === null || value === undefined ? "" : String(value));

function heading(key: string): string {
  const words = key.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ").toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function Scrolling({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which takes the focus to do by keyboard
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for forms
    <div tabIndex={0} role="group" aria-label={label} className="max-h-80 overflow-auto rounded">
      {children}
    </div>
  );
}

function columnsOf(value: unknown): string[] | undefined {
  if (!Array.isArray(value) || !value.every((row) => isRecord(row) && Object.values(row).every(isFlat)))
    return undefined;
  const columns = [...new Set(value.flatMap(Object.keys))];
  return columns.length && columns.length <= MOST_COLUMNS ? columns : undefined;
}

function Table({ name, rows, columns }: { name: string; rows: Fields[]; columns: string[] }): ReactNode {
  const align = (column: string): string =>
    rows.every((row) => /^(-?[\d.]+)?$/.test(cell(row[column]))) ? "text-end" : "text-start";
  return (
    <Scrolling label={name}>
      <table className="w-full tabular-nums">
        <caption className="pb-1 text-start font-medium">{name}</caption>
        <thead className="border-b text-muted">
          <tr>
            {columns.map((column) => (
              <th key={column} className={`py-1 font-normal not-first:ps-4 ${align(column)}`}>
                {heading(column)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a result never changes
            <tr key={index}>
              {columns.map((column) => (
                <td
                  key={column}
                  className={`py-1 align-top not-first:ps-4 ${align(column)} ${cell(row[column]).length > 16 ? "min-w-36" : "whitespace-nowrap"}`}
                >
                  <bdi>{cell(row[column])}</bdi>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scrolling>
  );
}

function Nested({ name, value }: { name: string; value: unknown }): ReactNode {
  const columns = columnsOf(value);
  if (columns) return <Table name={name} rows={value as Fields[]} columns={columns} />;
  return (
    <Scrolling label={name}>
      <p className="pb-1 font-medium">{name}</p>
      <p className="font-mono text-xs whitespace-pre-wrap wrap-anywhere">{JSON.stringify(value, null, 2)}</p>
    </Scrolling>
  );
}

/** A structured result: plain values as a list, rows as a table, and anything deeper as JSON. */
export function Structured({ json }: { json: string }): ReactNode {
  const value: unknown = JSON.parse(json);
  const fields = Object.entries(isRecord(value) ? value : { result: value }).map(([key, each]): [string, unknown] => [
    key,
    Array.isArray(each) && !each.length ? "None" : each,
  ]);
  const flat = fields.filter(([, each]) => isFlat(each) && cell(each));
  return (
    <>
      {fields.map(([key, each]) => !isFlat(each) && <Nested key={key} name={heading(key)} value={each} />)}
      {flat.length > 0 && (
        <dl className="grid grid-cols-[fit-content(35%)_minmax(0,1fr)] gap-x-4 gap-y-1">
          {flat.map(([key, each]) => (
            <div key={key} className="contents">
              <dt className="text-muted wrap-anywhere">{heading(key)}</dt>
              <dd className="whitespace-pre-wrap wrap-anywhere">
                <bdi>{cell(each)}</bdi>
              </dd>
            </div>
          ))}
        </dl>
      )}
    </>
  );
}
