import { Download, Link2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { mediaKind, type Part } from "@/lib/tools/parts";
import { Scrolling, Structured } from "./structured";

const sizeOf = (bytes: number): string =>
  bytes < 1024
    ? `${bytes} bytes`
    : bytes < 1024 ** 2
      ? `${Math.round(bytes / 1024)} KB`
      : `${(bytes / 1024 ** 2).toFixed(1)} MB`;

function File({ id, name, mime, bytes }: Extract<Part, { type: "file" }>): ReactNode {
  const [broken, setBroken] = useState(false);
  const kind = broken ? undefined : mediaKind(mime);
  const media = { src: `/api/v1/files/${id}`, onError: () => setBroken(true) };
  return (
    <div className="grid justify-items-start gap-1.5">
      {/* biome-ignore lint/performance/noImgElement: it is private, and its size is unknown */}
      {kind === "image" && <img {...media} alt={name} className="max-h-96 max-w-full rounded-lg" />}
      {kind === "audio" && <audio {...media} controls preload="metadata" aria-label={name} className="w-full" />}
      {kind === "video" && (
        <video
          {...media}
          controls
          playsInline
          // An animation starts out blank, so it rests on its last frame. Playing goes back to the start.
          onLoadedMetadata={({ currentTarget: video }) => {
            if (video.paused && Number.isFinite(video.duration)) video.currentTime = video.duration;
          }}
          preload="metadata"
          aria-label={name}
          className="aspect-video w-full rounded-lg bg-black"
        />
      )}
      <p className="flex items-center gap-1.5 text-muted">
        <Download size={13} aria-hidden className="shrink-0" />
        <a href={media.src} download className="link wrap-anywhere">
          <bdi>{name}</bdi>
        </a>
        <span className="shrink-0">{sizeOf(bytes)}</span>
      </p>
      {broken && <p className="text-muted">This browser could not show it.</p>}
    </div>
  );
}

export function ResultPart({ part }: { part: Part }): ReactNode {
  switch (part.type) {
    case "file":
      return <File {...part} />;
    case "data":
      return <Structured json={part.json} />;
    case "figure":
      return (
        <div dir="ltr" className="wrap-anywhere">
          <p className="flex flex-wrap items-baseline gap-x-2.5">
            <span className="text-sm text-muted">{part.label}</span>
            <span className="font-serif text-xl tabular-nums">{part.value}</span>
          </p>
          <p className="text-muted">{part.notes.join(" · ")}</p>
        </div>
      );
    case "link":
      return (
        <div className="flex gap-1.5 wrap-anywhere">
          <Link2 size={13} aria-hidden className="mt-1 shrink-0 text-muted" />
          <p className="min-w-0">
            <bdi>{part.name}</bdi>{" "}
            {/^https?:\/\//i.test(part.uri) ? (
              <a href={part.uri} target="_blank" rel="noreferrer" className="link">
                {part.uri}
              </a>
            ) : (
              <span className="font-mono text-xs text-muted">{part.uri}</span>
            )}
            <span dir="auto" className="block text-muted">
              {part.description}
            </span>
          </p>
        </div>
      );
    default: {
      const text = (
        <p dir="auto" className="whitespace-pre-wrap wrap-anywhere">
          {part.text}
        </p>
      );
      const long = part.text.length > 400 || part.text.split("\n").length > 8;
      return (
        <div>
          <p className="font-mono text-xs text-muted wrap-anywhere">{part.name}</p>
          {long ? <Scrolling label={part.name ?? "Result"}>{text}</Scrolling> : text}
        </div>
      );
    }
  }
}
