/** Column 1 is "A", and column 27 is "AA". */
export function columnName(column: number): string {
  const rest = Math.floor((column - 1) / 26);
  return (rest ? columnName(rest) : "") + String.fromCharCode(65 + ((column - 1) % 26));
}
