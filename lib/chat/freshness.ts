import { cosineSimilarity } from "ai";
import type { Actor } from "@/lib/db/client";
import { type Embeddings, embed, embedQuery, similarityOf } from "@/lib/models/embedder";
import { singleton } from "@/lib/singleton";

/** No list of words covers all that goes out of date, so a message is also compared with examples of each kind. */

const FRESH = `what's the forecast for the weekend | is it going to be sunny tomorrow | air quality in my city now | is there a storm warning
  what happened in the news | latest on the election | what's going on with the war | any update on the earthquake | did the bill pass
  who is the president now | who is the current ceo | who's the new manager of the team | is that actor still alive | election results
  tesla stock | how are the markets doing | dollar to yen rate | gold price per ounce | interest rates at the moment | inflation figure this month | best savings account rates
  cost of petrol | cheapest flights to rome | best deal on a laptop | how much does the new iphone cost | is it in stock anywhere | second hand value of my car | average rent in the city now
  football score | who's winning the match | did they win the game | when is the next race | league table | tennis results | kick off time | transfer rumours
  when does the new series come out | what films are showing | concert tour dates | number one song this week | what's trending | when is the next launch event
  newest version of the software | has the update been released | is the website down | product recall notice | best phone to buy this year
  restaurants near the station | is the pharmacy open late | supermarket opening hours | a good plumber in my area | events in town this weekend | hotel availability
  traffic on the motorway | are the trains running | is my flight delayed | bus times | visa rules for travellers now | when is sunset here`;

const TIMELESS = `how do clouds form | difference between a hurricane and a tornado | why do we have seasons | how do vaccines work | what is photosynthesis | how far is the moon
  what caused the first world war | who was napoleon | when did the roman empire fall | who invented the telephone | who painted the mona lisa | who won the battle of hastings
  capital of australia | longest river in africa | what language do they speak in brazil | how many bones in the body | what do pandas eat
  what is inflation | explain compound interest | how does the stock market work | what is a mortgage | how does bitcoin mining work | how do elections work
  offside rule explained | how many players on a rugby team | rules of chess | plot of hamlet | recommend a classic novel
  how to cook rice | substitute for eggs in baking | how to get a stain out | tips for sleeping better | exercises for back pain | how to ask for a raise
  sort a list in javascript | what is a database index | excel formula for an average | git undo last commit | explain recursion | solve a quadratic equation
  what does ubiquitous mean | how do you say thanks in french | affect or effect | write a poem about rain | ideas for a birthday present | convert cups to grams
  i had a great day today | i'm so tired tonight | good news, i got the job | goodnight, see you tomorrow | my birthday is next week | what do you think about that`;

const examplesOf = (list: string): string[] => list.split(/\s*[|\n]\s*/);

function nearness(query: Embeddings, examples: Embeddings): number {
  const [best = 0, second = 0] = examples.vectors
    .map((vector) => similarityOf(cosineSimilarity(query.vectors[0] ?? [], vector), query))
    .sort((a, b) => b - a);
  return (2 * best + second) / 3;
}

/** Above zero if a message is more like those that need fresh or local facts than like those that do not. Zero with no embedder, or for a year long past. */
export async function freshnessOf(actor: Actor, message: string): Promise<number> {
  const pastYear = Number(/\b(1\d|20)\d\d\b/.exec(message)?.[0]) < new Date().getFullYear() - 1;
  const query = pastYear ? undefined : await embedQuery(actor, message);
  if (!query) return 0;
  const known = singleton(
    `freshness examples ${query.model}`,
    (): { fresh?: Embeddings; timeless?: Embeddings } => ({}),
  );
  known.fresh ??= await embed(actor, examplesOf(FRESH), "query");
  known.timeless ??= await embed(actor, examplesOf(TIMELESS), "query");
  return known.fresh && known.timeless ? nearness(query, known.fresh) - nearness(query, known.timeless) : 0;
}
