"use client";

import { X } from "lucide-react";
import { createContext, type ReactNode, use, useCallback, useRef, useState } from "react";
import { Button, IconButton } from "./button";

export interface Toast {
  text: string;
  /** Someone's own words, shown in quotes after the text. */
  name?: string;
  undo?(): unknown;
  /** 10 by default. */
  seconds?: number;
}

const Context = createContext<(toast: Toast) => void>(() => {});

export const useToast = (): ((toast: Toast) => void) => use(Context);

export function Toasts({ children }: { children: ReactNode }): ReactNode {
  const [toasts, setToasts] = useState<(Toast & { key: number })[]>([]);
  const nextKey = useRef(0);
  const dismiss = useCallback((key: number) => setToasts((all) => all.filter((toast) => toast.key !== key)), []);
  const show = useCallback(
    (toast: Toast) => {
      const key = nextKey.current++;
      setToasts((all) => [...all, { ...toast, key }]);
      setTimeout(dismiss, (toast.seconds ?? 10) * 1000, key);
    },
    [dismiss],
  );
  return (
    <Context value={show}>
      <div aria-live="polite" className="pointer-events-auto fixed end-3 top-14 z-50 grid justify-items-end gap-2">
        {toasts.map(({ key, text, name, undo }) => (
          <div
            key={key}
            className="flex max-w-[min(26rem,92vw)] items-center gap-1 rounded-xl border bg-card py-1.5 ps-4 pe-1.5 shadow-lg"
          >
            <p className={name ? "me-2 truncate" : "me-2"}>
              {text}{" "}
              {name && (
                <>
                  “<bdi>{name}</bdi>”
                </>
              )}
            </p>
            {undo && (
              <Button
                onClick={() => {
                  dismiss(key);
                  undo();
                }}
              >
                Undo
              </Button>
            )}
            <IconButton icon={X} label="Dismiss" onClick={() => dismiss(key)} />
          </div>
        ))}
      </div>
      {children}
    </Context>
  );
}
