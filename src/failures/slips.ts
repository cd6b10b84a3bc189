// The exceptions that no tool throws on purpose to turn its input down.

const SLIPS: readonly RegExp[] = [
  // A tool's own checks, in any language.
  /assert|invariant|unreachable|\binternal|Debug Failure|\b(?:bug|crash|panic)|(?:should|must|can)(?: ?not|n't| never) (?:happen|get here|be reached)|not ?implemented/i,
  // JavaScript's engine. Tools throw a TypeError or a RangeError in their own words for a bad argument.
  /\bReferenceError\b|Cannot (?:read|set|destructure|convert|use 'in'|assign to read only|create property)|is not (?:a function|a constructor|iterable)|Invalid (?:array|string) length|Converting circular|Reduce of empty/,
  // Python and Ruby.
  /^(?:Attribute|Key|Index|Name|UnboundLocal|ZeroDivision|Overflow|System|NoMethod|Frozen)Error\b|^StopIteration|values to unpack/,
  /^TypeError: .*(?:NoneType|object is not|object has no|not supported between|unsupported operand|positional argument|unhashable|indices must|can only concatenate|implicit conversion|can't be coerced)/,
  // Java.
  /\b(?:NullPointer|\w*IndexOutOfBounds|ClassCast|Arithmetic|IllegalState|NegativeArraySize|NoSuchElement|ConcurrentModification|EmptyStack)Exception\b/,
  // Lua.
  /^attempt to /,
];

export const isSlip = (message: string): boolean => SLIPS.some((pattern) => pattern.test(message));
