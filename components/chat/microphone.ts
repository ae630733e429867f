/** Records from the microphone. Errors have messages for the person. */

const RATE = 16_000;

export interface Recording {
  /** How loud it is now, from 0 to 1. */
  level(): number;
  /** Lets go of the microphone. */
  stop(): void;
  /** Once it has stopped, for whatever reason: what the browser recorded, in a format of its own. */
  done: Promise<Blob>;
}

const ABSENT = "No microphone was found. Connect one, and try again.";
const PROBLEMS: Record<string, string> = {
  NotAllowedError:
    "The microphone is blocked. Allow it for this site, beside the browser’s address bar, and in your system’s privacy settings.",
  NotFoundError: ABSENT,
  OverconstrainedError: ABSENT,
};

export async function record(): Promise<Recording> {
  if (!isSecureContext)
    throw new Error("Browsers give the microphone only to a secure page. Open Footnote over HTTPS, or at localhost.");
  if (!navigator.mediaDevices || !window.MediaRecorder) throw new Error("This browser cannot record sound.");
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(({ name }: Error) => {
    throw new Error(
      PROBLEMS[name] ?? "The microphone could not be opened. Close other programs that use it, and try again.",
    );
  });
  const context = new AudioContext();
  const analyser = context.createAnalyser();
  context.createMediaStreamSource(stream).connect(analyser);
  const recorder = new MediaRecorder(stream);
  const pieces: Blob[] = [];
  recorder.ondataavailable = ({ data }) => pieces.push(data);
  const done = new Promise<Blob>((resolve) => {
    recorder.onstop = () => {
      for (const track of stream.getTracks()) track.stop();
      void context.close();
      resolve(new Blob(pieces));
    };
  });
  recorder.start();
  const wave = new Float32Array(analyser.fftSize);
  return {
    done,
    level: () => {
      analyser.getFloatTimeDomainData(wave);
      return Math.min(1, Math.sqrt(Math.max(0, ...wave)));
    },
    stop: () => recorder.state !== "inactive" && recorder.stop(),
  };
}

/** As the server takes it: 16-bit samples of one channel at 16 kHz. Each browser can decode what it recorded. */
export async function toPcm(recorded: Blob, mostSeconds: number): Promise<Blob> {
  const decoded = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await recorded.arrayBuffer());
  const channels = Array.from({ length: decoded.numberOfChannels }, (_, index) => decoded.getChannelData(index));
  const samples = new Int16Array(Math.min(decoded.length, mostSeconds * RATE)).map((_, index) => {
    const mean = channels.reduce((sum, channel) => sum + (channel[index] ?? 0), 0) / channels.length;
    return Math.max(-1, Math.min(1, mean)) * (2 ** 15 - 1);
  });
  return new Blob([samples], { type: "audio/pcm" });
}
