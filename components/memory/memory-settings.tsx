"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { previewRetentionAction, updateProfileAction } from "@/app/actions/profiles";
import { Confirm } from "@/components/ui/confirm";
import { Checkbox, Problem, Select } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import type { Profile } from "@/lib/access/profiles";
import { count } from "@/lib/text";

const RETENTIONS = [
  { setting: "keepThreadsDays", of: "threads", label: "Delete an unpinned thread that has had no message for" },
  {
    setting: "keepMemoriesDays",
    of: "memories",
    label: "Delete an unpinned memory that has not been said or used for",
  },
] as const;

export function MemorySettings({ profile: initial }: { profile: Profile }): ReactNode {
  const router = useRouter();
  const [profile, setProfile] = useState(initial);
  const [asking, setAsking] = useState<{ changes: Partial<Profile>; due: string }>();
  const { run, error } = useAction();
  const save = async (changes: Partial<Profile>): Promise<void> => {
    setProfile({ ...profile, ...changes });
    if (!(await run(updateProfileAction(changes), router.refresh))) setProfile(profile);
  };
  const retain = ({ setting, of }: (typeof RETENTIONS)[number], days: number | null): unknown =>
    days === null
      ? save({ [setting]: null })
      : run(previewRetentionAction({ [of]: days }), ({ [of]: due }) =>
          due
            ? setAsking({ changes: { [setting]: days }, due: `${due.toLocaleString("en")} of your ${of}` })
            : save({ [setting]: days }),
        );

  return (
    <div className="grid gap-5">
      <Checkbox checked={profile.memoryPaused} onChange={({ target }) => save({ memoryPaused: target.checked })}>
        <span className="font-medium">Pause memory</span>
        <span className="block text-muted">
          No thread uses it or adds to it, and what you write meanwhile is never recalled. A single thread can be paused
          at its top.
        </span>
      </Checkbox>
      <Checkbox
        checked={profile.memoryToHosted === true}
        onChange={({ target }) => save({ memoryToHosted: target.checked })}
      >
        <span className="font-medium">Give hosted models what I told local ones</span>
        <span className="block text-muted">
          Otherwise those memories and messages reach only models on your own machines.
        </span>
      </Checkbox>
      <h2 className="mt-3 border-b pb-2 font-medium">Retention</h2>
      {RETENTIONS.map((retention) => (
        <div key={retention.setting} className="flex flex-wrap items-center justify-between gap-2">
          <label htmlFor={retention.setting}>{retention.label}</label>
          <Select
            id={retention.setting}
            value={profile[retention.setting] ?? ""}
            onChange={({ target }) => retain(retention, Number(target.value) || null)}
          >
            <option value="">Off</option>
            {[...new Set([7, 30, 90, 365, profile[retention.setting] ?? 7])].map((days) => (
              <option key={days} value={days}>
                {count(days, "day")}
              </option>
            ))}
          </Select>
        </div>
      ))}
      <Problem>{error}</Problem>
      <p className="text-muted">
        Import, export and erasure are on{" "}
        <Link href="/profile" className="underline underline-offset-2 hover:text-ink">
          your profile
        </Link>
        .
      </p>
      {asking && (
        <Confirm
          title="Delete what is older?"
          verb="Delete"
          onConfirm={() => save(asking.changes)}
          onClose={() => setAsking(undefined)}
        >
          Within a minute, this deletes {asking.due} for good.
        </Confirm>
      )}
    </div>
  );
}
