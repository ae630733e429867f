"use client";

import { type ReactNode, useState } from "react";
import {
  followLinkAction,
  sendResetLinkAction,
  sendSignInLinkAction,
  signInAction,
  signUpAction,
} from "@/app/actions/accounts";
import { enterAt } from "@/components/settings/profile-switcher";
import { useOneProfileAtATime } from "@/components/shell/use-one-profile";
import { Button } from "@/components/ui/button";
import { Problem } from "@/components/ui/field";
import { Form, Labelled } from "@/components/ui/form";
import { useAction } from "@/components/ui/use-action";
import { useBrowserValue } from "@/components/ui/use-browser-value";
import { Wordmark } from "@/components/ui/wordmark";

const WAYS = {
  password: { title: "Sign in", verb: "Sign in", choice: "Sign in with a password" },
  link: { title: "Sign in by email", verb: "Send the link", choice: "Email me a link" },
  reset: { title: "Reset your password", verb: "Send the link", choice: "Forgot your password?" },
  join: { title: "Create an account", verb: "Create account", choice: "Create an account" },
};
type Way = keyof typeof WAYS;

interface Props {
  problem?: string;
  /** From an email, and not used yet. */
  link?: { token_hash: string; type?: string };
  /** The page that was asked for. */
  back: string;
  invitedOnly: boolean;
}

export function SignIn({ problem, link, back, invitedOnly }: Props): ReactNode {
  useOneProfileAtATime("");
  const [chosen, setWay] = useState<Way>();
  const [sentTo, setSentTo] = useState<string>();
  const { run, busy, error } = useAction();
  const alive = useBrowserValue(() => true, false);
  const way = chosen ?? "password";
  const following = link && !chosen;
  const submit = (typed: Record<string, string>): Promise<boolean> => {
    // A redirect hands the place in the page on, and never shows it to the server.
    const fields = { ...typed, back: back.includes("#") ? back : back + location.hash };
    const enter = (): void => enterAt(fields.back);
    const sent = (): void => setSentTo(typed.email);
    setSentTo(undefined);
    if (following)
      return run(followLinkAction(link), () =>
        location.replace(/^(recovery|invite)$/.test(link.type ?? "") ? "/password" : back),
      );
    if (way === "password") return run(signInAction(fields), enter);
    if (way === "join") return run(signUpAction(fields), (entered) => (entered ? enter() : sent()));
    return run((way === "link" ? sendSignInLinkAction : sendResetLinkAction)(fields), sent);
  };
  return (
    <main className="mx-auto max-w-sm px-6 pt-[max(3rem,16vh)] pb-12">
      <p className="text-4xl">
        <Wordmark />
      </p>
      <h1 className="mt-8 mb-5 font-serif text-2xl">{WAYS[way].title}</h1>
      <Form onFields={submit} className="grid gap-4">
        {way === "join" && invitedOnly && (
          <p className="text-muted">Use the address that an administrator has invited.</p>
        )}
        {way === "join" && <Labelled label="Name" name="name" autoComplete="name" maxLength={80} />}
        {!following && <Labelled label="Email" name="email" type="email" autoComplete="email" autoFocus />}
        {way === "password" && !following && (
          <Labelled label="Password" name="password" type="password" autoComplete="current-password" />
        )}
        {way === "join" && (
          <Labelled
            label="Password, of 8 characters or more"
            name="password"
            type="password"
            autoComplete="new-password"
            minLength={8}
            maxLength={72}
          />
        )}
        {following && <p className="text-muted">Go on only if you asked for this link yourself.</p>}
        <Button type="submit" look="primary" disabled={busy || !alive} className="h-10">
          {following ? "Continue" : WAYS[way].verb}
        </Button>
      </Form>
      <Problem>{error ?? (!chosen && !busy && problem)}</Problem>
      <p role="status" className="mt-3 wrap-anywhere">
        {sentTo &&
          `If ${sentTo} can ${way === "join" ? "have a new account" : "sign in here"}, a link is on its way. Open it in this browser.`}
      </p>
      <div className="mt-6 grid justify-items-start gap-2.5 border-t pt-5">
        {(Object.keys(WAYS) as Way[])
          .filter((other) => other !== way || following)
          .map((other) => (
            <button
              key={other}
              type="button"
              disabled={!alive}
              className="text-muted underline underline-offset-2 hover:text-ink"
              onClick={() => {
                setWay(other);
                setSentTo(undefined);
              }}
            >
              {WAYS[other].choice}
            </button>
          ))}
      </div>
    </main>
  );
}
