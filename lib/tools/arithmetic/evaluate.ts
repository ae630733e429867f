import type { BigNumber, MathNode } from "mathjs";
import { ADDED_UNITS, DIGITS, math } from "./library";
import { toNotation } from "./notation";
import { workOut } from "./work-out";

export interface Calculation {
  result: string;
  rounded: boolean;
}

const MOST_CHARACTERS = 2_000;

/** The library's other functions parse, import, define units or build matrices. */
const FUNCTIONS = new Set(
  `abs sign sqrt cbrt nthRoot pow square cube exp log log2 log10 round floor ceil fix mod gcd lcm hypot factorial combinations
  permutations isPrime min max sum prod mean median std variance sin cos tan asin acos atan atan2 sinh cosh tanh`.split(
    /\s+/,
  ),
);
const NODES = /^(Constant|Symbol|Operator|Parenthesis|Function|Array|Block|Assignment)Node$/;

function check(node: MathNode): void {
  if (!NODES.test(node.type) || (math.isConstantNode(node) && typeof node.value === "string"))
    throw new Error("Only numbers, units, operators and functions can be calculated.");
  if (math.isFunctionNode(node) && !FUNCTIONS.has(node.fn.name))
    throw new Error(`There is no function “${node.fn.name}”. There are: ${[...FUNCTIONS].join(", ")}.`);
  if (math.isAssignmentNode(node) && FUNCTIONS.has(node.name)) throw new Error(`“${node.name}” is a function’s name.`);
}

function decimal(value: BigNumber): Calculation {
  if (!value.isFinite())
    throw new Error("This has no value: it divides by zero, is not a real number, or is too large.");
  const trusted = value.toSignificantDigits(DIGITS.trusted);
  const rounded = trusted.precision() > DIGITS.exact;
  // A large sum of money keeps its whole part and its cents.
  const digits = trusted.e < 30 ? Math.max(DIGITS.shown, trusted.e + 5) : DIGITS.shown;
  const shown = rounded ? trusted.toSignificantDigits(digits) : trusted;
  const plain = shown.e > -20 && shown.e < (rounded ? 30 : DIGITS.exact);
  return { result: plain ? shown.toFixed() : shown.toExponential(), rounded };
}

function describe(value: unknown): Calculation {
  if (math.isBigNumber(value)) return decimal(value);
  if (typeof value === "number") return decimal(math.bignumber(value));
  if (typeof value === "boolean") return { result: String(value), rounded: false };
  if (math.isUnit(value)) {
    // The library would simplify every speed to knots, and every energy to calories.
    if (value.units.length > 1 && value.simplify().units.some(({ unit }) => unit.name in ADDED_UNITS))
      value.skipAutomaticSimplification = true;
    const [amount = "", ...unit] = value.format({ notation: "exponential" }).split(" ");
    if (!/^-?\d/.test(amount))
      throw new Error("This has no value. Give each unit an amount, and do not divide by zero.");
    const { result, rounded } = decimal(math.bignumber(amount));
    return { result: `${result} ${unit.join(" ")}`, rounded };
  }
  const list = math.isResultSet(value) ? value.entries : math.isMatrix(value) ? value.toArray() : undefined;
  if (!list?.length) throw new Error("This does not come to a real number.");
  const items = list.map(describe);
  return { result: items.map(({ result }) => result).join(", "), rounded: items.some(({ rounded }) => rounded) };
}

/** Throws an error that says what is wrong with the expression. It can run for ever: see `calculate`. */
export function evaluate(expression: string): Calculation {
  const tree = math.parse(toNotation(expression));
  tree.traverse(check);
  const { value, lostDigits } = workOut(tree);
  const { result, rounded } = describe(value);
  if (result.length > MOST_CHARACTERS) throw new Error("The result is too long.");
  return { result, rounded: rounded || lostDigits };
}
