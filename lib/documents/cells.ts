/** Column 1 is "A", and column 27 is "AA". */
export function columnName(column: number): string {
  const rest = Math.floor((column - 1) / 26);
  return (rest ? columnName(rest) : "") + String.fromCharCode(65 + ((column - 1) % 26));
}

/** Excel's last column, XFD. */
export const LAST_COLUMN = 16_384;

/** "B7" is row 7 and column 2. */
export function cellNamed(name: string): [row: number, column: number] | undefined {
  const [, letters, digits] = /^\$?([A-Z]{1,3})\$?(\d{1,7})$/i.exec(name) ?? [];
  if (!letters) return undefined;
  let column = 0;
  for (let at = 0; at < letters.length; at++) column = column * 26 + (letters.charCodeAt(at) % 32);
  return [Number(digits), column];
}
