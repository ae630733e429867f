/**
 * Reports and the people who ask about them use different words. Accounts are the worst case: a statement has
 * several standard names, and a ratio is never printed, only the lines that it is made from. Each entry gives what a
 * question may say, the words to look for as well, and the title of the page where they are usually found.
 */
export interface GlossaryEntry {
  asked: RegExp;
  words: string;
  titles: string[];
}

const INCOME = "consolidated statements of income operations earnings";
const BALANCE = "consolidated balance sheets statements of financial position";
const CASH = "consolidated statements of cash flows";
const EQUITY = "consolidated statements of stockholders shareholders equity";

const ENTRIES: [asked: string, words: string, ...titles: string[]][] = [
  ["income statements?|statements? of (income|operations|earnings)|p&l|profit and loss", "", INCOME],
  ["balance sheets?|statements? of financial (position|condition)", "", BALANCE],
  ["cash ?flow statements?|statements? of cash ?flows?", "", CASH],
  ["statements? of (changes in )?(share|stock)holders'? equity|statements? of changes in equity", "", EQUITY],

  ["revenues?|top ?line|net sales", "total revenues net sales", INCOME],
  ["cogs|cost of (goods( sold)?|sales|revenue)", "cost of sales revenue goods sold", INCOME],
  ["gross (profit|margins?)", "gross profit total revenues net sales cost of sales", INCOME],
  ["operating (profit|income|margins?)|ebit", "operating income profit earnings from operations revenues", INCOME],
  ["ebitda", "operating income depreciation amortization", INCOME, CASH],
  ["net (profit|income|margins?|earnings)|bottom ?line|profit margins?", "net income earnings attributable", INCOME],
  ["eps", "earnings per share diluted basic", INCOME],
  ["sg&a", "selling general administrative"],
  ["r&d", "research development"],
  ["opex", "operating expenses"],
  ["effective tax rate", "provision for income taxes income before taxes"],
  ["interest coverage|times interest earned", "interest expense operating income", INCOME],

  ["working capital|(current|quick|acid[- ]test|cash) ratio", "total current assets liabilities", BALANCE],
  ["pp&?e|ppne|fixed assets?", "property plant equipment net", BALANCE],
  ["total (assets|liabilities)|book value", "total assets liabilities equity", BALANCE],
  ["debt[- ]to[- ]\\w+|leverage ratio|gearing|total debt", "long-term debt total liabilities equity", BALANCE],
  [
    "roa|return on (average )?assets|asset turnover|capital[- ]intens\\w+",
    "total assets net income revenues",
    BALANCE,
    INCOME,
  ],
  ["roe|roce|roic|return on (equity|capital|invested)", "total equity net income", BALANCE, INCOME],
  ["inventory turnover|dio|days (of )?inventory", "inventories cost of sales", BALANCE, INCOME],
  ["dso|days sales|receivables? turnover|net ar", "accounts receivable net revenues", BALANCE],
  ["dpo|days payables?|payables? turnover", "accounts payable cost of sales", BALANCE],
  ["cash conversion cycle", "inventories accounts receivable payable", BALANCE],

  [
    "capex|capital (expenditures?|spending)",
    "capital expenditures purchases of property plant equipment investing activities",
    CASH,
  ],
  ["fcf|free cash ?flow", "net cash provided by operating activities purchases of property equipment", CASH],
  [
    "operating cash ?flow|cash (flows? )?from (operations|operating|investing|financing)",
    "net cash provided by used in activities",
    CASH,
  ],
  ["d&a|depreciation and amorti[sz]ation", "depreciation amortization", CASH],
  ["payout ratio|retention ratio|dividends paid", "dividends paid net income", CASH],
  ["buy-?backs?", "repurchases of common stock"],

  ["ceo", "chief executive officer"],
  ["cfo", "chief financial officer"],
  ["m&a|acquired|takeovers?", "acquisitions"],
  ["headcount|workforce|staff", "employees"],
  ["lawsuits?|legal (battles?|disputes?)|sued", "legal proceedings litigation"],
  ["geograph(y|ies)", "geographic regions countries"],
  ["q1", "first quarter"],
  ["q2", "second quarter"],
  ["q3", "third quarter"],
  ["q4", "fourth quarter"],
];

export const GLOSSARY: GlossaryEntry[] = ENTRIES.map(([asked, words, ...titles]) => ({
  asked: new RegExp(`\\b(?:${asked})\\b`, "i"),
  words,
  titles,
}));
