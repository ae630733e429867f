import { cookies } from "next/headers";
import { cookieOf, type Preferences } from "@/components/ui/preferences";

export async function readPreference(name: keyof Preferences): Promise<string | undefined> {
  return (await cookies()).get(cookieOf(name))?.value;
}
