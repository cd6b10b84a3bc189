class ValidationError extends Error {
  constructor(path, code) {
    super(`${path.join(".")}: ${code}`);
    this.code = code;
  }
}

const withChecks = (Base) =>
  class extends Base {
    checks = [];
    refine(code, test) {
      this.checks.push({ code, test });
      return this;
    }
    parse(input, path = []) {
      const value = super.parse(input, path);
      const failed = this.checks.find((check) => !check.test(value));
      if (failed) throw new ValidationError(path, failed.code);
      return value;
    }
  };

class Schema {
  static kinds = {};
  static define(name, Kind) {
    Schema.kinds[name] = (...args) => new (withChecks(Kind))(...args);
  }
  fallback(value) {
    this.defaultValue = value;
    return this;
  }
  parse(input, path) {
    if (input === undefined && "defaultValue" in this) return this.defaultValue;
    return this.convert(input, path);
  }
}

Schema.define(
  "text",
  class extends Schema {
    convert(input) {
      return String(input).trim();
    }
  },
);

class Amount extends Schema {
  constructor(digits) {
    super();
    this.scale = 10 ** digits;
  }
  convert(input, path) {
    const number = Number(String(input).replace(",", "."));
    if (Number.isNaN(number)) throw new ValidationError(path, "not a number");
    return Math.round(number * this.scale) / this.scale;
  }
}

class Shape extends Schema {
  constructor(fields) {
    super();
    Object.assign(this, { fields });
  }
  convert(input, path) {
    const output = {};
    for (const key in this.fields) output[key] = this.fields[key].parse(input[key], path.concat(key));
    return output;
  }
}

Object.entries({ amount: Amount, shape: Shape }).forEach(([name, Kind]) => Schema.define(name, Kind));
const { text, amount, shape } = Schema.kinds;

const payment = shape({
  payee: text().refine("empty", (value) => value.length > 0),
  sum: amount(2).refine("negative", (value) => value > 0),
  currency: text().fallback("EUR"),
});

function partition(rows) {
  const [good, bad] = [[], []];
  rows.forEach((row, index) => {
    try {
      good.push(payment.parse(row, [index + 1]));
    } catch (error) {
      if (!(error instanceof ValidationError)) throw error;
      bad.push(error.message);
    }
  });
  return { good, bad };
}

function totals(payments) {
  const sums = {};
  for (const { currency, sum } of payments) sums[currency] = (sums[currency] || 0) + sum;
  return Object.keys(sums)
    .sort()
    .map((currency) => `${sums[currency].toFixed(2)} ${currency}`);
}

function importRows(rows) {
  const outcome = partition(rows);
  return [...totals(outcome.good), ...outcome.bad].join("; ");
}

// The test.
const rows = [
  { payee: " Ada", sum: "1,255" },
  { payee: " ", sum: 3 },
  { payee: "Bo", sum: "x" },
  { payee: "Cy", sum: 0 },
  { payee: "Di", sum: 2, currency: "CHF" },
  { payee: "Ed", sum: 4 },
];
assert.strictEqual(importRows(rows), "2.00 CHF; 5.25 EUR; 2.payee: empty; 3.sum: not a number; 4.sum: negative");
