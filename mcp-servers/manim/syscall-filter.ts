/**
 * What namespaces leave open and no scene needs: sockets (some kinds, such as a virtual machine's, ignore the network
 * namespace), io_uring (which makes sockets too), the person's keyrings, and memory that belongs to no process.
 */
const REFUSED = {
  socket: { x64: 41, arm64: 198 },
  io_uring_setup: { x64: 425, arm64: 425 },
  add_key: { x64: 248, arm64: 217 },
  request_key: { x64: 249, arm64: 218 },
  keyctl: { x64: 250, arm64: 219 },
  memfd_create: { x64: 319, arm64: 279 },
  memfd_secret: { x64: 447, arm64: 447 },
  shmget: { x64: 29, arm64: 194 },
  semget: { x64: 64, arm64: 190 },
  msgget: { x64: 68, arm64: 186 },
};

const AUDIT_ARCH = { x64: 0xc000003e, arm64: 0xc00000b7 };
const FIRST_X32_CALL = 0x40000000;
const [LOAD, IF_EQUAL, IF_AT_LEAST, RETURN] = [0x20, 0x15, 0x35, 0x06];
const [NUMBER_OFFSET, ARCH_OFFSET] = [0, 4];
const [ALLOW, FAIL_WITH_EPERM] = [0x7fff0000, 0x00050001];

/** A `struct sock_filter`. A test skips so many instructions when it holds, and so many when it does not. */
function instruction(code: number, value: number, skipIfTrue = 0, skipIfFalse = 0): Buffer {
  const bytes = Buffer.from([code, 0, skipIfTrue, skipIfFalse, 0, 0, 0, 0]);
  bytes.writeUInt32LE(value, 4);
  return bytes;
}

/** A seccomp program for this processor, if its numbers are known. Calls by another ABI's numbers all fail. */
export function syscallFilter(): Buffer | undefined {
  const { arch } = process;
  if (arch !== "x64" && arch !== "arm64") return undefined;
  const fail = instruction(RETURN, FAIL_WITH_EPERM);
  return Buffer.concat([
    instruction(LOAD, ARCH_OFFSET),
    instruction(IF_EQUAL, AUDIT_ARCH[arch], 1, 0),
    fail,
    instruction(LOAD, NUMBER_OFFSET),
    instruction(IF_AT_LEAST, FIRST_X32_CALL, 0, 1),
    fail,
    ...Object.values(REFUSED).flatMap((numbers) => [instruction(IF_EQUAL, numbers[arch], 0, 1), fail]),
    instruction(RETURN, ALLOW),
  ]);
}
