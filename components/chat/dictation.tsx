import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { returnToComposer } from "@/components/shell/shortcuts";
import { Button, IconButton } from "@/components/ui/button";
import { clockTime } from "@/lib/documents/places";
import { MOST_SECONDS, useDictation } from "./use-dictation";

interface Props {
  /** The draft, which the words are added to. */
  text: string;
  edit(text: string): void;
  onClose(): void;
}

/** The limit is shown for the last so many seconds. */
const WARN_SECONDS = 60;

/** The bar in the composer while a person dictates. */
export default function Dictation({ text, edit, onClose }: Props): ReactNode {
  const close = (): void => {
    onClose();
    returnToComposer();
  };
  const stage = useDictation((words) => {
    edit(/\S$/.test(text) ? `${text} ${words}` : text + words);
    close();
  });
  const bar = useRef<HTMLFieldSetElement>(null);
  // Enter then ends the recording, and Escape cancels it. Whoever has gone back to typing is left there.
  useEffect(() => {
    if (stage.name && document.activeElement?.id !== "composer") bar.current?.querySelector("button")?.focus();
  }, [stage.name]);

  return (
    <fieldset
      ref={bar}
      aria-label="Dictation"
      className="mb-1 flex min-w-0 items-center gap-2 rounded-xl bg-shelf py-1 ps-3 pe-1"
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      {stage.name === "failed" ? (
        <p role="alert" className="flex-1 text-accent">
          {stage.problem}
        </p>
      ) : (
        <p role="status" className={stage.name === "recording" ? "font-medium text-accent" : "flex-1 text-muted"}>
          {stage.name === "asking" && "Waiting for the microphone. Allow it if your browser asks."}
          {stage.name === "recording" && "Recording"}
          {stage.name === "transcribing" &&
            (stage.waitingFor ? `${stage.waitingFor} · What you said is kept until then.` : "Transcribing…")}
        </p>
      )}
      {stage.name === "recording" && (
        <>
          <span className="whitespace-nowrap text-muted tabular-nums">
            {clockTime(stage.seconds)}
            {stage.seconds > MOST_SECONDS - WARN_SECONDS && ` of ${clockTime(MOST_SECONDS)}`}
          </span>
          <span aria-hidden className="flex-1">
            <span className="block h-1 max-w-40 overflow-hidden rounded-full bg-ink/10">
              <span className="block h-full bg-accent transition-[width]" style={{ width: `${stage.level * 100}%` }} />
            </span>
          </span>
          <Button look="primary" onClick={stage.stop}>
            Done
          </Button>
        </>
      )}
      {stage.name === "failed" && stage.retry && <Button onClick={stage.retry}>Try again</Button>}
      <IconButton icon={X} label={stage.name === "failed" ? "Close" : "Cancel dictation"} onClick={close} />
    </fieldset>
  );
}
