import { all, create, type FactoryFunctionMap } from "mathjs";

/** A result that ends within `exact` digits is given whole. The digits beyond `trusted` absorb the error of a third times three. */
export const DIGITS = { working: 150, trusted: 130, exact: 100, shown: 15 };

export const math = create(all as FactoryFunctionMap, {
  number: "BigNumber",
  precision: DIGITS.working,
  relTol: 10 ** -DIGITS.trusted,
  absTol: 10 ** -DIGITS.trusted,
  predictable: true,
});
export const ADDED_UNITS = {
  mph: "1 mile/hour",
  kph: { definition: "1 km/hour", aliases: ["kmh"] },
  nmi: "1852 m",
  knot: { definition: "1852 m/hour", aliases: ["knots"] },
  tbsp: "1 tablespoon",
  tsp: "1 teaspoon",
  pound: { definition: "1 lb", aliases: ["pounds"] },
  kilometre: { definition: "1 km", aliases: ["kilometres"] },
  metre: { definition: "1 m", aliases: ["metres"] },
  cal: "4.184 J",
  kcal: "4184 J",
};
math.createUnit(ADDED_UNITS);
