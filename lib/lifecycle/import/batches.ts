/** The embedded database serves one transaction at a time, so none may carry more than this. */
const BATCH_ROWS = 250;
const BATCH_CHARACTERS = 512 * 1024;

/** Groups rows into what one transaction may write or read. A row that is larger than that goes alone. */
export async function* inBatches<Row>(
  rows: AsyncIterable<Row> | Iterable<Row>,
  sizeOf: (row: Row) => number,
  mostRows = BATCH_ROWS,
): AsyncGenerator<Row[]> {
  let batch: Row[] = [];
  let size = 0;
  for await (const row of rows) {
    const own = sizeOf(row);
    if (batch.length && (batch.length === mostRows || size + own > BATCH_CHARACTERS)) {
      yield batch;
      batch = [];
      size = 0;
    }
    batch.push(row);
    size += own;
  }
  if (batch.length) yield batch;
}
