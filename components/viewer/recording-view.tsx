import { Download } from "lucide-react";
import { memo, type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { IconButton } from "@/components/ui/button";
import { Problem } from "@/components/ui/field";
import { useResource } from "@/components/ui/use-resource";
import type { Document } from "@/lib/documents/documents";
import type { Highlight, Range } from "@/lib/documents/highlights";
import { clockTime, minuteList } from "@/lib/documents/places";
import type { TranscriptLine } from "@/lib/documents/transcript";
import { count } from "@/lib/text";
import { BlockText } from "./block-text";
import { useJson } from "./use-json";

interface Props {
  document: Document;
  page: number;
  highlight?: Highlight;
}

/** The player starts a moment early, so that the first word is whole. */
const LEAD_SECONDS = 0.3;
const POLL_MS = 3_000;

const whileTranscribing = ({ scannedPages }: Document): number | undefined =>
  scannedPages.length ? POLL_MS : undefined;

/** The cited stretches of a line's own text. */
function citedIn({ page, start, text }: TranscriptLine, highlight?: Highlight): Range[] | undefined {
  const ranges = (highlight?.page === page ? highlight.ranges : [])
    .map(([from, to]): Range => [from - start, to - start])
    .filter(([from, to]) => to > 0 && from < text.length);
  return ranges.length ? ranges : undefined;
}

interface LineProps {
  line: TranscriptLine;
  cited: Range[] | undefined;
  isCurrent: boolean;
  onSeek(seconds: number): void;
}

/** Hours of speech are thousands of these, and the player moves several times a second. */
const Line = memo(function Line({ line, cited = [], isCurrent, onSeek }: LineProps): ReactNode {
  return (
    <li aria-current={isCurrent || undefined} className={`flex gap-2 rounded-lg pe-2 ${isCurrent ? "bg-shelf" : ""}`}>
      <button
        type="button"
        aria-label={`Go to ${clockTime(line.from)}`}
        className={`min-w-14 shrink-0 self-start rounded-lg px-2 py-1 text-end leading-7 tabular-nums hover:text-ink pointer-coarse:py-2 ${isCurrent ? "text-ink" : "text-muted"}`}
        onClick={() => onSeek(line.from)}
      >
        {clockTime(line.from)}
      </button>
      <p dir="auto" className="min-w-0 flex-1 py-1 font-serif text-base leading-7 wrap-break-word pointer-coarse:py-2">
        <BlockText text={line.text} range={[0, line.text.length]} cited={cited} />
      </p>
    </li>
  );
});

/** The whole transcript, under a player that is set to the cited words. It never starts by itself. */
export default function RecordingView({ document: opened, page, highlight }: Props): ReactNode {
  const base = `/api/v1/documents/${opened.id}`;
  const [{ revision, scannedPages, unreadPages }] = useResource(base, opened, whileTranscribing);
  const { value, failed } = useJson<{ lines: TranscriptLine[] }>(`${base}/transcript?revision=${revision}`);
  // What has been shown stays while more is fetched.
  const [lines, setLines] = useState<TranscriptLine[]>();
  if (value && value.lines !== lines) setLines(value.lines);

  const [player, frame] = [useRef<HTMLAudioElement>(null), useRef<HTMLElement>(null)];
  const [now, setNow] = useState(0);
  const [unplayable, setUnplayable] = useState(false);
  const seek = useCallback(
    (seconds: number) => {
      if (player.current) player.current.currentTime = Math.max(0, seconds - LEAD_SECONDS);
      setNow(Math.max(0, seconds - LEAD_SECONDS));
    },
    [player],
  );
  const first = lines?.find((line) => citedIn(line, highlight)) ?? lines?.find((line) => line.page >= page);
  const [startAt, startIndex] = [first?.from, first ? lines?.indexOf(first) : undefined];
  useEffect(() => {
    if (startAt === undefined) return;
    seek(startAt);
    const line = frame.current?.querySelectorAll("li")[startIndex ?? 0];
    (highlight ? (line?.querySelector("[data-cited]") ?? line) : line)?.scrollIntoView({ block: "center" });
  }, [startAt, startIndex, highlight, seek, frame]);
  const current = lines?.findLast(({ from }) => from <= now + LEAD_SECONDS + 0.01);

  return (
    <>
      <div className="flex shrink-0 items-center gap-1 border-b px-2 py-1">
        {unplayable ? (
          <p className="flex-1 px-2 text-muted">This browser cannot play the recording. Download it to listen.</p>
        ) : (
          // biome-ignore lint/a11y/useMediaCaption: the transcript is below it
          <audio
            ref={player}
            controls
            preload="metadata"
            aria-label="Recording"
            src={`${base}/file`}
            className="h-10 min-w-0 flex-1"
            onTimeUpdate={({ currentTarget }) => setNow(currentTarget.currentTime)}
            onError={() => setUnplayable(true)}
          />
        )}
        <IconButton icon={Download} label="Download" onClick={() => location.assign(`${base}/file?download`)} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
      <section ref={frame} aria-label="Transcript" tabIndex={0} className="min-h-0 flex-1 overflow-auto bg-paper">
        <div className="mx-auto max-w-3xl px-2 py-4">
          <ol>
            {lines?.map((line) => (
              <Line
                key={`${line.page} ${line.start}`}
                line={line}
                cited={citedIn(line, highlight)}
                isCurrent={line === current}
                onSeek={seek}
              />
            ))}
          </ol>
          <div className="space-y-1 px-4 pt-4 text-muted">
            {failed && <Problem>The transcript could not be shown. Check that Footnote is running.</Problem>}
            {!lines && !failed && <p role="status">Opening…</p>}
            {scannedPages.length > 0 && (
              <p role="status">Transcribing, {count(scannedPages.length, "minute")} to go…</p>
            )}
            {unreadPages.length > 0 && <p>Not transcribed: {minuteList(unreadPages)}.</p>}
            {Boolean(lines?.length) && (
              <p className="text-xs">A model wrote this down, and may have misheard. Listen to be sure.</p>
            )}
          </div>
        </div>
      </section>
    </>
  );
}
