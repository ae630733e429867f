import { ZoomIn, ZoomOut } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { IconButton } from "@/components/ui/button";
import type { Box } from "@/lib/documents/layout/lines";
import type { ViewProps } from "./view";

export function PictureView({ document, cited }: ViewProps): ReactNode {
  const [zoomed, setZoomed] = useState(false);
  const [naturalWidth, setNaturalWidth] = useState(0);
  const frame = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the words move when the picture loads or is zoomed
  useEffect(() => {
    frame.current?.querySelector("[data-cited]")?.scrollIntoView({ block: "center", inline: "center" });
  }, [naturalWidth, zoomed]);
  return (
    <div className={zoomed ? "w-[250%] p-3" : "p-3"}>
      <div className="sticky start-3 top-3 z-10 mb-2 w-fit">
        <IconButton
          icon={zoomed ? ZoomOut : ZoomIn}
          look="plain"
          label={zoomed ? "Zoom out" : "Zoom in"}
          onClick={() => setZoomed(!zoomed)}
        />
      </div>
      <div
        ref={frame}
        className="relative mx-auto bg-muted/30 shadow-sm"
        style={{ maxWidth: (!zoomed && naturalWidth) || undefined }}
      >
        {/* biome-ignore lint/performance/noImgElement: it is private, and shown as it was saved */}
        <img
          src={`/api/v1/documents/${document.id}/file`}
          alt={document.name}
          onLoad={({ currentTarget }) => setNaturalWidth(currentTarget.naturalWidth)}
          className="block w-full"
        />
        {cited.boxes.map((box) => {
          const [left, top, right, bottom] = box.map((value) => value / 10) as Box;
          const style = { left: `${left}%`, top: `${top}%`, width: `${right - left}%`, height: `${bottom - top}%` };
          return (
            <mark
              key={box.join()}
              data-cited
              style={style}
              className="absolute rounded-xs bg-[#ffc400]/30 outline-2 outline-[#ffc400]/70"
            />
          );
        })}
      </div>
    </div>
  );
}
