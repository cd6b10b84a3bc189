// Hides from a parser the forms that it would misread. A mask keeps the length, so every offset stays true.

export type Mask = (text: string) => string;

/** A form that the parser misreads, with the mask that turns it into a form that the parser accepts in the same place. */
export type Disguise = readonly [form: RegExp, mask: Mask];

export const blank: Mask = (text) => " ".repeat(text.length);

/** Masks a text as `word`, padded with spaces to the same length. */
export const as =
  (word: string): Mask =>
  (text) =>
    word.padEnd(text.length);

/** Masks a text as one token of the same length. */
export const filledWith =
  (letter: string): Mask =>
  (text) =>
    letter.repeat(text.length);

export const disguising =
  (disguises: readonly Disguise[]): Mask =>
  (view) =>
    disguises.reduce((text, [form, mask]) => text.replace(form, mask), view);
