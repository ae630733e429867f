import {
  AudioSampleSink,
  BufferSource,
  type EncodedPacket,
  EncodedPacketSink,
  Input,
  type InputAudioTrack,
  MP3,
  MP4,
  OGG,
  QTFF,
  WAVE,
} from "mediabunny";
import { refusal } from "@/lib/documents/readers/reader";
import { messageOf } from "@/lib/errors";
import { DECODERS, type Decoder } from "./codecs";

/** A stretch of sound, mixed down to one channel. */
export interface Stretch {
  samples: Float32Array;
  rate: number;
}

/** A recording's sound, of which only the stretch that is asked for is ever decoded. Times are in seconds. */
export interface Track {
  seconds: number;
  decode(from: number, to: number): Promise<Stretch>;
}

/** A decoder that starts in the middle needs a few packets before its sound is right. */
const RUN_UP_SECONDS = 0.5;
const RATES = { least: 4_000, most: 192_000 };
const UNSUPPORTED =
  "This recording’s codec cannot be read. Footnote reads MP3, AAC, Vorbis, Opus and uncompressed WAV. Convert it to one of those.";

/** Adds a channel's share to a stretch, from `seconds` into it. What falls outside is dropped. */
function mixInto({ samples, rate }: Stretch, seconds: number, channel: Float32Array, channels: number): void {
  const shift = Math.round(seconds * rate);
  const end = Math.min(channel.length, samples.length - shift);
  for (let index = Math.max(0, -shift); index < end; index++)
    samples[index + shift] = (samples[index + shift] ?? 0) + (channel[index] || 0) / channels;
}

const silence = (seconds: number, rate: number): Stretch => ({
  samples: new Float32Array(Math.round(seconds * rate)),
  rate,
});

async function decodePlain(track: InputAudioTrack, from: number, to: number): Promise<Stretch> {
  const stretch = silence(to - from, await track.getSampleRate());
  for await (const piece of new AudioSampleSink(track).samples(from, to)) {
    const channel = new Float32Array(piece.numberOfFrames);
    for (let planeIndex = 0; planeIndex < piece.numberOfChannels; planeIndex++) {
      piece.copyTo(channel, { planeIndex, format: "f32-planar" });
      mixInto(stretch, piece.timestamp - from, channel, piece.numberOfChannels);
    }
    piece.close();
  }
  return stretch;
}

async function decodeCompressed(track: InputAudioTrack, decoder: Decoder, from: number, to: number): Promise<Stretch> {
  const sink = new EncodedPacketSink(track);
  const packets: EncodedPacket[] = [];
  for await (const packet of sink.packets((await sink.getPacket(from - RUN_UP_SECONDS)) ?? undefined)) {
    if (packet.timestamp > to + RUN_UP_SECONDS) break;
    packets.push(packet);
  }
  const [config, first] = [await track.getDecoderConfig(), packets[0]];
  if (!config || !first) throw new Error("no packets");
  const { channelData, sampleRate } = await decoder(packets, config);
  // What is lost would pass for silence.
  if ((channelData[0]?.length ?? 0) / sampleRate < (to - from) * 0.9 - RUN_UP_SECONDS) throw new Error("lost packets");
  const stretch = silence(to - from, sampleRate);
  for (const channel of channelData) mixInto(stretch, first.timestamp - from, channel, channelData.length);
  return stretch;
}

export async function openTrack(bytes: Buffer): Promise<Track> {
  const input = new Input({ source: new BufferSource(bytes), formats: [MP4, QTFF, WAVE, OGG, MP3] });
  const track = await input.getPrimaryAudioTrack().catch((error: unknown) => {
    // Of other containers the library gives a track that has no codec.
    throw messageOf(error).startsWith("Unsupported WAVE codec") ? refusal(UNSUPPORTED) : error;
  });
  const codec = await track?.getCodec();
  const decoder = codec && DECODERS[codec];
  if (!track || !(decoder || /^(pcm-|[au]law$)/.test(codec ?? ""))) throw refusal(UNSUPPORTED);
  const rate = await track.getSampleRate();
  if (rate < RATES.least || rate > RATES.most)
    throw refusal(`This recording has ${rate} samples a second. Convert it to between 8 and 192 kHz.`);
  return {
    seconds: await track.computeDuration(),
    decode: (from, to) => (decoder ? decodeCompressed(track, decoder, from, to) : decodePlain(track, from, to)),
  };
}
