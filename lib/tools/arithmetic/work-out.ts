import type { BigNumber, MathNode, OperatorNode } from "mathjs";
import { DIGITS, math } from "./library";

/** Evaluates with percentages as people mean them, and with a watch on where the working digits run out. */

const TOO_LONG = `This needs more than the calculator’s ${DIGITS.trusted} digits.`;

/** The sine of π comes out as the error in π's last digit. */
const withoutResidue = (name: "sin" | "cos") => (angle: BigNumber) => {
  const value = math.bignumber(math[name](angle));
  return value.e < -DIGITS.trusted ? math.bignumber(0) : value;
};
const [sin, cos] = [withoutResidue("sin"), withoutResidue("cos")];
/** The library's own gives a right angle a value. */
const tan = (angle: BigNumber): BigNumber => sin(angle).div(cos(angle));

/** These depend on a number's last digit. */
function whole(name: "mod" | "gcd" | "lcm" | "isPrime"): (...values: unknown[]) => unknown {
  return (...values) => {
    if (values.some((value) => math.isBigNumber(value) && value.e >= DIGITS.trusted)) throw new Error(TOO_LONG);
    return Reflect.apply(math[name], math, values);
  };
}

const isOperator = (node: MathNode | undefined, names: RegExp): node is OperatorNode =>
  math.isOperatorNode(node) && names.test(node.fn);

/** `toNotation` writes a percent sign as a transposition. */
function isPercentage(node: MathNode | undefined): boolean {
  if (math.isParenthesisNode(node)) return isPercentage(node.content);
  if (isOperator(node, /^(add|subtract|unaryMinus)$/)) return node.args.every(isPercentage);
  return isOperator(node, /^ctranspose$/);
}

/** Turns operators into calls, under names that no expression can assign to. */
function rewritten(node: MathNode): MathNode {
  if (!isOperator(node, /^(add|subtract|mod|ctranspose)$/)) return node.map(rewritten);
  const [left, right] = node.args;
  const share = /^(add|subtract)$/.test(node.fn) && isPercentage(right) && !isPercentage(left);
  return new math.FunctionNode(new math.SymbolNode(`#${node.fn}${share ? " share" : ""}`), node.args.map(rewritten));
}

export function workOut(tree: MathNode): { value: unknown; lostDigits: boolean } {
  let lostDigits = false;
  const sum = (name: "add" | "subtract") => (left: BigNumber, right: BigNumber) => {
    const value = math[name](left, right);
    if (![left, right].every((each) => math.isBigNumber(each) && !each.isZero())) return value;
    const floor = Math.max(left.e, right.e) - DIGITS.trusted;
    lostDigits ||= Math.min(left.e, right.e) < floor;
    if (!(value.isZero() || value.e < floor)) return value;
    // All the trusted digits have cancelled. What is left is rounding, unless a small term was dropped on the way.
    if (lostDigits || floor >= 0) throw new Error(TOO_LONG);
    return math.bignumber(0);
  };
  const scope = {
    ...{ sin, cos, tan, mod: whole("mod"), gcd: whole("gcd"), lcm: whole("lcm"), isPrime: whole("isPrime") },
    "#mod": whole("mod"),
    "#add": sum("add"),
    "#subtract": sum("subtract"),
    "#ctranspose": (value: BigNumber) => math.divide(value, math.bignumber(100)),
    "#add share": (value: BigNumber, share: BigNumber) => math.multiply(value, share.plus(1)),
    "#subtract share": (value: BigNumber, share: BigNumber) => math.multiply(value, share.neg().plus(1)),
  };
  const value: unknown = rewritten(tree)
    .compile()
    .evaluate(new Map(Object.entries(scope)));
  return { value, lostDigits };
}
