/** The limits that people can run into. Pages check them early, and the server checks them again. */
export const LIMITS = {
  messageCharacters: 100_000,
  /** One reply of a model: its text, reasoning and calls together, and all that its server may send for it. */
  replyCharacters: 200_000,
  replyBytes: 64 * 1024 ** 2,
  fileBytes: 100 * 1024 * 1024,
  /** Pages, slides, sheets, chapters or messages. */
  fileParts: 3_000,
  /** All that is read from one file. */
  fileCharacters: 40_000_000,
  /** In all of a spreadsheet's sheets. Empty rows do not count. */
  sheetRows: 300_000,
  sheetCells: 4_000_000,
  /** Of a file that is a ZIP inside. The ratio counts once it unpacks to more than `fileBytes`. */
  unpackedBytes: 1024 ** 3,
  packingRatio: 200,
  packedFiles: 50_000,
  /** Of a web page, a chapter or a Markdown file, without the pictures that it holds. */
  markup: { characters: 20_000_000, elements: 500_000 },
  /** What is read of one e-mail's attachments, together. `depth` counts messages that are attached to one another. */
  attachments: { parts: 500, characters: 5_000_000, charactersInMailbox: 500_000, scans: 100, depth: 5 },
  recordingHours: 6,
  dictationMinutes: 5,
  pictureMegapixels: 120,
  /** A query over sheets: its length and time, the memory of the process that holds the tables, and what is kept of its result. */
  queryCharacters: 10_000,
  querySeconds: 10,
  queryMegabytes: 1_536,
  queryRows: 200,
  queryResultTokens: 8_000,
  /** Of one table. */
  queryColumns: 1_000,
  memoryCharacters: 2_000,
  instructionCharacters: 4_000,
  /** How long a deleted thread can be brought back. */
  undoSeconds: 30,
  /** How long a request to forget waits for earlier messages to be read for memories. */
  catchUpSeconds: 120,
  /** How long a temporary chat outlives the last sign of its page, or its last message. */
  temporaryMinutes: 30,
  importBytes: 8 * 1024 ** 3,
  /** The JSON in an import, unpacked, and one conversation within it. */
  importJsonBytes: 4 * 1024 ** 3,
  importThreadBytes: 64 * 1024 ** 2,
  /** The files in a ZIP, whether or not they are read. */
  importFiles: 200_000,
  externalIdCharacters: 500,
  deliveryBytes: 1024 * 1024,
  /** The check of one text: its sentences, the sources that a program may give it, and its time after the text has ended. */
  checkedSentences: 300,
  checkedSentenceCharacters: 1_500,
  checkedSources: 1_000,
  checkedSourceCharacters: 500_000,
  checkSeconds: { answer: 20, draft: 120 },
  /** Tavily refuses longer queries. */
  webQueryCharacters: 400,
  /** The web addresses that are fetched for one message, and what each may take. A file may have `fileBytes`. */
  fetchedAddresses: 5,
  fetchRedirects: 8,
  fetchSeconds: 60,
  webPageBytes: 10 * 1024 ** 2,
  /** How often the model may go back to tools in one answer, and how many it may call each time. */
  toolSteps: 8,
  callsPerStep: 8,
  toolInputCharacters: 50_000,
  /** The files in one tool's result, together. */
  toolFileBytes: 25 * 1024 * 1024,
} as const;

/** How much a page reads at a time. */
export const PAGE_SIZES = { messages: 20, threads: 40 } as const;

/** A limit in bytes, as people read it: "64 MB", "8 GB". */
export const sizeOf = (bytes: number): string =>
  bytes >= 1024 ** 3 ? `${bytes / 1024 ** 3} GB` : `${bytes / 1024 ** 2} MB`;

export const MESSAGE_TOO_LONG = `A message can have at most ${LIMITS.messageCharacters.toLocaleString("en")} characters. Shorten it, or attach the text as a file.`;
export const FILE_TOO_LARGE = `This file is larger than ${sizeOf(LIMITS.fileBytes)}. Compress it, or split it into parts.`;
export const IMPORT_TOO_LARGE = `This file is larger than ${sizeOf(LIMITS.importBytes)}. Unpack it, and import its conversations alone.`;
