// Dates as text, in the patterns of Joda-Time. All are in UTC.
const PIECE = /'([^']*)'|([a-zA-Z])\2*|./gs;
/** The letters of a date's parts, from the year down to the millisecond. */
const LETTERS = "yMdHmsS";
const MONTHS = "January February March April May June July August September October November December".split(" ");
const DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
/** A year of two digits is in the hundred years from this one. Joda-Time's own choice moves with the clock. */
const FIRST_SHORT_YEAR = 1946;

interface Reading {
  readonly parts: number[];
  afternoon?: boolean;
  minutesAhead?: number;
}

/** What a run of letters in a pattern stands for. */
interface Piece {
  readonly form: string;
  write(instant: number): string;
  read(found: string, into: Reading): unknown;
}

/** A date's parts in UTC, from the year down to the millisecond. */
export const partsOf = (instant: number): number[] => (new Date(instant).toJSON() ?? "").split(/\D/, 7).map(Number);

function numbered(part: number, digits: number, shown = (n: number): number => n, meant = shown): Piece {
  return {
    form: `\\d{1,${Math.max(part === 6 ? 3 : part === 0 && digits !== 2 ? 4 : 2, digits)}}`,
    write: (instant) => String(shown(partsOf(instant)[part] ?? 0)).padStart(digits, "0"),
    read: (found, { parts }) => parts.splice(part, 1, meant(Number(found))),
  };
}

function named(names: readonly string[], letters: number, placeOf: (date: Date) => number, part?: number): Piece {
  return {
    form: [...names, ...names.map((name) => name.slice(0, 3))].join("|"),
    write: (instant) => names[placeOf(new Date(instant))]?.slice(0, letters > 3 ? undefined : 3) ?? "",
    read: (found, { parts }) =>
      part && parts.splice(part, 1, 1 + names.findIndex((name) => name.toLowerCase().startsWith(found.toLowerCase()))),
  };
}

const HALF_DAY: Piece = {
  form: "[AP]M",
  write: (instant) => (new Date(instant).getUTCHours() < 12 ? "AM" : "PM"),
  read: (found, into) => Object.assign(into, { afternoon: /^p/i.test(found) }),
};

const offset = (written: string): Piece => ({
  form: "Z|[+-]\\d\\d:?\\d\\d",
  write: () => written,
  read: (found, into) => {
    const minutes = 60 * Number(found.slice(1, 3)) + Number(found.slice(1).slice(-2));
    into.minutesAhead = found.startsWith("-") ? -minutes : minutes;
  },
});

function pieceOf(letters: string): Piece | undefined {
  const [letter, { length }] = [letters.charAt(0).replace("Y", "y"), letters];
  const fullYear = (year: number): number => FIRST_SHORT_YEAR + ((year + 2000 - FIRST_SHORT_YEAR) % 100);
  if (letter === "y" && length === 2) return numbered(0, 2, (year) => year % 100, fullYear);
  if (letter === "M" && length > 2) return named(MONTHS, length, (date) => date.getUTCMonth(), 1);
  if (letter === "E") return named(DAYS, length, (date) => date.getUTCDay());
  const ofHalfDay = (hour: number): number => (hour > 0 && hour <= 12 ? hour % 12 : Number.NaN);
  if (letter === "h") return numbered(3, length, (hour) => hour % 12 || 12, ofHalfDay);
  if (letter === "a") return HALF_DAY;
  if (letter === "Z") return length < 3 ? offset(length === 1 ? "+0000" : "+00:00") : undefined;
  return LETTERS.includes(letter) && (letter !== "S" || length === 3)
    ? numbered(LETTERS.indexOf(letter), length)
    : undefined;
}

/** The first run of letters in a date pattern that is not understood. */
export const unknownPiece = (pattern: string): string | undefined =>
  pattern.match(PIECE)?.find((piece) => /^[a-z]/i.test(piece) && !pieceOf(piece));

export const writeDate = (instant: number, pattern: string): string =>
  pattern.replace(PIECE, (piece, quoted?: string) => quoted ?? pieceOf(piece)?.write(instant) ?? piece);

export function readDate(text: string, pattern: string): number | null {
  const reading: Reading = { parts: [1970, 1, 1, 0, 0, 0, 0] };
  let rest = text;
  for (const [letters, quoted] of pattern.matchAll(PIECE)) {
    const piece = pieceOf(letters);
    const found = piece ? new RegExp(`^(?:${piece.form})`, "i").exec(rest)?.[0] : (quoted ?? letters);
    if (found === undefined || !rest.startsWith(found)) return null;
    piece?.read(found, reading);
    rest = rest.slice(found.length);
  }
  const { afternoon, minutesAhead = 0 } = reading;
  const parts = reading.parts.map((part, at) => (at === 3 && afternoon && part < 12 ? part + 12 : part));
  const [year = 0, month = 0, ...smaller] = parts;
  const instant = Date.UTC(year, month - 1, ...smaller);
  // Date.UTC would carry the 31st of April over into May.
  return rest === "" && String(partsOf(instant)) === String(parts) ? instant - 60_000 * minutesAhead : null;
}
