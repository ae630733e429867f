import { fileURLToPath } from "node:url";
import {
  type AudioCodec,
  BufferTarget,
  EncodedAudioPacketSource,
  type EncodedPacket,
  Mp4OutputFormat,
  OggOutputFormat,
  Output,
  type OutputFormat,
} from "mediabunny";

/** A WebAssembly decoder for each compressed codec. Each is loaded when a recording needs it. */

export interface Decoded {
  channelData: Float32Array[];
  sampleRate: number;
}

/** Decodes a run of packets from anywhere in a recording. */
export type Decoder = (packets: EncodedPacket[], config: AudioDecoderConfig) => Promise<Decoded>;

/** The packets as a short file of their own, for a decoder that takes only files. */
async function asFile(
  format: OutputFormat,
  codec: AudioCodec,
  ...[packets, decoderConfig]: Parameters<Decoder>
): Promise<ArrayBuffer> {
  const [source, target] = [new EncodedAudioPacketSource(codec), new BufferTarget()];
  const output = new Output({ format, target });
  output.addAudioTrack(source);
  await output.start();
  const start = packets[0]?.timestamp ?? 0;
  for (const packet of packets)
    await source.add(packet.clone({ timestamp: packet.timestamp - start }), { decoderConfig });
  await output.finalize();
  return target.buffer ?? new ArrayBuffer(0);
}

async function using<Instance extends { ready: Promise<void>; free(): void }>(
  decoder: Instance,
  decode: (decoder: Instance) => Decoded | Promise<Decoded>,
): Promise<Decoded> {
  await decoder.ready;
  try {
    return await decode(decoder);
  } finally {
    decoder.free();
  }
}

/** From the identification header of RFC 7845. Beyond two channels, it says how they are spread over streams. */
function opusLayout({ description, numberOfChannels: channels }: AudioDecoderConfig): object {
  const [family, streamCount, coupledStreamCount, ...table] = new Uint8Array(description as Uint8Array).subarray(18);
  return {
    channels,
    ...(family && { streamCount, coupledStreamCount, channelMappingTable: table.slice(0, channels) }),
  };
}

export const DECODERS: Partial<Record<AudioCodec, Decoder>> = {
  mp3: async (packets) => {
    const { MPEGDecoder } = await import("mpg123-decoder");
    return using(new MPEGDecoder(), (decoder) => decoder.decodeFrames(packets.map(({ data }) => data)));
  },
  opus: async (packets, config) => {
    const { OpusDecoder } = await import("opus-decoder");
    return using(new OpusDecoder({ ...opusLayout(config), sampleRate: 16_000 }), (decoder) =>
      decoder.decodeFrames(packets.map(({ data }) => data)),
    );
  },
  vorbis: async (...run) => {
    const { OggVorbisDecoder } = await import("@wasm-audio-decoders/ogg-vorbis");
    const file = new Uint8Array(await asFile(new OggOutputFormat(), "vorbis", ...run));
    return using(new OggVorbisDecoder(), (decoder) => decoder.decodeFile(file));
  },
  aac: async (...run) => {
    const { getAudioDecoder } = await import("@humansignal/audio-file-decoder");
    const wasm = fileURLToPath(import.meta.resolve("@humansignal/audio-file-decoder/decode-audio.wasm"));
    const decoder = await getAudioDecoder(wasm, await asFile(new Mp4OutputFormat(), "aac", ...run));
    const seconds = run[0].reduce((sum, { duration }) => sum + duration, 0);
    try {
      return { channelData: [decoder.decodeAudioData(0, seconds)], sampleRate: decoder.sampleRate };
    } finally {
      decoder.dispose();
    }
  },
};
