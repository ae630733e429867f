"use client";

import { type ReactNode, useState } from "react";
import { changePasswordAction } from "@/app/actions/accounts";
import { Button } from "@/components/ui/button";
import { Problem } from "@/components/ui/field";
import { Form, Labelled } from "@/components/ui/form";
import { Page } from "@/components/ui/page";
import { useAction } from "@/components/ui/use-action";
import { useBrowserValue } from "@/components/ui/use-browser-value";

export function PasswordForm(): ReactNode {
  const { run, busy, error } = useAction();
  const alive = useBrowserValue(() => true, false);
  const [saved, setSaved] = useState(false);
  return (
    <Page title="Password" lead="A new password signs you out everywhere else. Your API keys go on working.">
      <Form
        className="grid max-w-sm gap-4"
        onFields={async (fields, form) => setSaved(await run(changePasswordAction(fields), () => form.reset()))}
      >
        <Labelled
          label="New password, of 8 characters or more"
          name="password"
          type="password"
          autoComplete="new-password"
          minLength={8}
          maxLength={72}
          autoFocus
        />
        <Button type="submit" look="primary" disabled={busy || !alive} className="justify-self-start">
          Save
        </Button>
      </Form>
      <Problem>{error}</Problem>
      <p role="status" className="mt-3 text-muted">
        {saved && "Your password has been changed."}
      </p>
    </Page>
  );
}
