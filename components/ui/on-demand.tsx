import { type ComponentType, type ReactNode, useEffect, useState } from "react";

interface StandIns {
  /** Shown until it has loaded. */
  meanwhile?: ReactNode;
  /** Shown while it cannot be. `meanwhile` by default. */
  failed?: ReactNode;
}

export const NOT_LOADED = "This could not be loaded. Check that Footnote is running, or reload the page.";
const RETRY_MS = 3_000;

/** A component whose code is fetched when it is first shown. Unlike with `lazy`, a failure spares the page, and is tried again. */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props & StandIns> {
  let Loaded: ComponentType<Props> | undefined;
  // biome-ignore lint/correctness/noComponentHookFactories: like `lazy`, this is called once, at the top of a module
  return function OnDemand({ meanwhile, failed = meanwhile, ...props }: Props & StandIns): ReactNode {
    const [ready, setReady] = useState(Boolean(Loaded));
    const [failures, setFailures] = useState(0);
    useEffect(() => {
      if (ready) return;
      const attempt = (): Promise<void> =>
        load().then(
          (module) => {
            Loaded = module.default;
            setReady(true);
          },
          () => setFailures(failures + 1),
        );
      const timer = setTimeout(attempt, failures * RETRY_MS);
      return () => clearTimeout(timer);
    }, [ready, failures]);
    return ready && Loaded ? <Loaded {...(props as Props)} /> : failures ? failed : meanwhile;
  };
}
