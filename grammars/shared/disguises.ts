// Hides from a parser the forms that it would misread. A mask keeps the length, so every offset stays true.

export type Mask = (text: string) => string;

/** A form of the language, and what makes it one that the parser knows and that has the same place in the grammar. */
export type Disguise = readonly [form: RegExp, mask: Mask];

export const blank: Mask = (text) => " ".repeat(text.length);

/** The same length, with `word` in front. */
export const as =
  (word: string): Mask =>
  (text) =>
    word.padEnd(text.length);

/** One token of the same length. */
export const filledWith =
  (letter: string): Mask =>
  (text) =>
    letter.repeat(text.length);

export const disguising =
  (disguises: readonly Disguise[]): Mask =>
  (view) =>
    disguises.reduce((text, [form, mask]) => text.replace(form, mask), view);
