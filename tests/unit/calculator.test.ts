import { expect, it } from "vitest";
import { evaluate } from "@/lib/tools/arithmetic/evaluate";
import { expressionIn } from "@/lib/tools/arithmetic/notation";

const shown = ({ result, rounded }) => `${rounded ? "≈" : ""}${result}`;

it.each([
  ["0.1 + 0.2", "0.3"],
  ["1.005 * 1000", "1005"],
  ["9007199254740993 + 2", "9007199254740995"],
  ["2^200", "1606938044258990275541962092341162602522202993782792835301376"],
  ["1/3*3", "1"],
  ["10/3", "≈3.33333333333333"],
  ["100000000000000000/3", "≈33333333333333333.3333"],
  ["round(2.675, 2)", "2.68"],
  ["17% of 2,340", "397.8"],
  ["$1,200.50 + 15%", "1380.575"],
  ["20% off 80", "64"],
  ["80 + 15% + 5", "97"],
  ["100 + 10% + 10%", "121"],
  ["80 - 20% - 10%", "57.6"],
  ["(19.99 * 3) - 15% + 4.99", "55.9645"],
  ["100 * 5% - 2", "3"],
  ["50% - 20%", "0.3"],
  ["1000 * (1 + 5%)^2", "1102.5"],
  ["30 / 20% of 50", "3"],
  ["20% of 50^2 + 10% of (4 + 6)", "501"],
  ["10 kg + 5% to g", "10500 g"],
  ["17 % 5 + mod(17, 4)", "3"],
  ["100/3*3 - 100", "0"],
  ["10^200 + 1", "≈1e+200"],
  ["150 miles / 3 hours", "50 miles / hours"],
  ["2 kW * 3 h", "6 kW h"],
  ["10 m / 2 s", "5 m / s"],
  ["100 km/h * 2 h", "200 km"],
  ["max(1,200, 3)", "200"],
  ["(1,200 + 300) × 2 ÷ 3", "1000"],
  ["10x10", "100"],
  ["2**10", "1024"],
  ["5 mile to km", "8.04672 km"],
  ["98.6 °F to °C", "37 degC"],
  ["60 mph to km/h", "96.56064 km / h"],
  ["1 hour + 30 minutes to minutes", "90 minutes"],
  ["sin(pi)", "0"],
  ["cos(60 deg)", "0.5"],
  ["a = 3; b = 4; sqrt(a^2 + b^2)", "5"],
])("%s is %s", (expression, result) => expect(shown(evaluate(expression))).toBe(result));

it.each([
  ["1/0", /no value/],
  ["sqrt(-4)", /no value|real number/],
  ["tan(90 deg)", /no value/],
  ["5 kg + 2 m", /Units do not match/],
  ["2^1000 mod 7", /130 digits/],
  ["isPrime(2^521 - 1)", /130 digits/],
  ["10^200 + 1 - 10^200", /130 digits/],
  ["5'", /Syntax error/],
  ["2 +", /Unexpected end/],
  ["1,5 + 2", /Unexpected/],
  ['evaluate("1")', /no function “evaluate”/],
  ["import({pi: 3}, {override: true})", /no function “import”/],
  ['createUnit("foo")', /no function/],
  ["sqrt.constructor", /Only numbers/],
  ["f(x) = f(x)", /Only numbers/],
  ["abs = zeros; abs(9, 9)", /function’s name/],
  ["1:1e9", /Only numbers/],
  ["ones(1e5, 1e5)", /no function/],
])("%s is refused", (expression, message) => expect(() => evaluate(expression)).toThrow(message));

it.each([
  ["What's 17% of 2,340?", "397.8"],
  ["hey, can you calculate 12 times 12 plus 1 please", "145"],
  ["what is the square root of 144", "12"],
  ["Split $150 between 4 people", "37.5"],
  ["15 percent tip on 80", "12"],
  ["convert 3 miles into km", "4.828032 km"],
  ["Please calculate 17 * 23 for me", "391"],
  ["What is 1234 * 5678? Use the calculator.", "7006652"],
  ["What is 80 plus a 15% tip?", "92"],
  ["convert 5 GB to mb", "5000 MB"],
  ["2 kWh in MJ", "7.2 MJ"],
  ["212F to C", "100 degC"],
  ["2 to the power of 8 =", "256"],
])("finds the sum in “%s”", (message, result) => expect(shown(evaluate(expressionIn(message)))).toBe(result));

it.each(["2024-01-15", "what is 3/4/2025?", "+44 20-7946-0000"])("finds no sum in “%s”", (message) =>
  expect(expressionIn(message)).toBe(""),
);
