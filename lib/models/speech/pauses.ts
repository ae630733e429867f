/** Finds the quiet in sound of one channel. Times are in seconds. */

/** What Whisper takes, in samples a second. */
export const SPEECH_RATE = 16_000;

const FRAMES_A_SECOND = 50;
/** In frames. The short one keeps a cut out of a word, and the long one prefers the end of a sentence. */
const PAUSE_WIDTHS = [8, 40];
/** Silence is below 66 dB under full scale, or 40 dB under the loudest moment nearby. */
const SILENCE = { level: 0.0005, share: 0.01 };

export class Loudness {
  /** The root mean square of each frame. */
  private readonly levels: number[] = [];

  constructor(samples: Float32Array, rate = SPEECH_RATE) {
    const edge = (frame: number): number => Math.round((frame * rate) / FRAMES_A_SECOND);
    for (let frame = 0; edge(frame) < samples.length; frame++) {
      const own = samples.subarray(edge(frame), edge(frame + 1));
      let [sum, squares] = [0, 0];
      for (const sample of own) {
        sum += sample;
        squares += sample * sample;
      }
      // About the mean, since a cheap microphone adds a constant.
      this.levels.push(Math.sqrt(Math.max(0, squares / own.length - (sum / own.length) ** 2)));
    }
  }

  /** The middle of the best pause between two times. */
  pause(from: number, to: number): number {
    const around = (frame: number, width: number): number => {
      const levels = this.levels.slice(Math.max(0, frame - width / 2), frame + width / 2);
      return levels.reduce((sum, level) => sum + level, 0) / (levels.length || 1);
    };
    let best = { frame: Math.round(from * FRAMES_A_SECOND), level: Number.POSITIVE_INFINITY };
    for (let { frame } = best; frame <= to * FRAMES_A_SECOND; frame++) {
      const level = PAUSE_WIDTHS.reduce((sum, width) => sum + around(frame, width), 0);
      if (level <= best.level) best = { frame, level };
    }
    return best.frame / FRAMES_A_SECOND;
  }

  /** A stretch without the silence at its ends. Undefined if it is all silence. */
  trim(from: number, to: number): [from: number, to: number] | undefined {
    const start = Math.round(from * FRAMES_A_SECOND);
    const levels = this.levels.slice(start, Math.round(to * FRAMES_A_SECOND));
    const least = Math.max(SILENCE.level, SILENCE.share * Math.max(0, ...levels));
    const [first, last] = [levels.findIndex((level) => level > least), levels.findLastIndex((level) => level > least)];
    return first < 0 ? undefined : [(start + first) / FRAMES_A_SECOND, (start + last + 1) / FRAMES_A_SECOND];
  }
}
