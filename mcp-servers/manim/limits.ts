/** The longest that a call takes, counting any wait for its turn. */
export const RENDER_SECONDS = 120;

export const RENDERS_AT_ONCE = 2;

export interface Limits {
  seconds: number;
  /** For each process, and for all of a scene's processes together. */
  memoryBytes: number;
  /** Processes and threads together. */
  tasks: number;
  /** What the scene's folder holds, and so also the size of one file. */
  folderBytes: number;
  files: number;
  printedBytes: number;
  /** The video or the still. */
  resultBytes: number;
}

export const RENDER_LIMITS: Limits = {
  seconds: RENDER_SECONDS,
  memoryBytes: 2 * 1024 ** 3,
  tasks: 64,
  folderBytes: 256 * 1024 ** 2,
  files: 10_000,
  printedBytes: 1024 ** 2,
  // In base64 this is under 7 million bytes, and stdio clients refuse a message of more than 10 MB.
  resultBytes: 5 * 1024 ** 2,
};
