import type { ProfileName } from "@/lib/access/profiles";
import { FootnoteError } from "@/lib/errors";

const folded = (text: string): string => text.trim().normalize().toLowerCase();

/** By id, then by exact name, then by name in any case. With nothing wanted, the only profile. It never guesses. */
export function chooseProfile(profiles: ProfileName[], wanted: string | undefined): ProfileName {
  if (!profiles.length) throw new FootnoteError("not_found", "Footnote has no profile yet. Open it and create one.");
  const candidates =
    wanted === undefined
      ? profiles
      : [
          profiles.filter(({ id }) => id === folded(wanted)),
          profiles.filter(({ name }) => name === wanted),
          profiles.filter(({ name }) => folded(name) === folded(wanted)),
        ].find((found) => found.length);
  if (candidates?.length === 1 && candidates[0]) return candidates[0];

  const problem = !candidates
    ? `No profile has the name or id "${wanted}"`
    : `Footnote has several profiles${wanted === undefined ? "" : ` named "${wanted}"`}`;
  const choices = (candidates ?? profiles).map(({ id, name }) => `${name} (${id})`).join(", ");
  throw new FootnoteError("invalid_request", `${problem}. Give --profile with the name or id of one: ${choices}.`);
}
