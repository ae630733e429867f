import { route } from "@/app/api/_http/route";
import { listOffers } from "@/lib/models/catalogue";

export const GET = route(async () => ({ offers: await listOffers() }));
