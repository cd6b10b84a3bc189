import type { Edit } from "../text/edit.js";
import type { Source, Sources } from "../text/source.js";
import type { Span } from "../text/spans.js";
import type { Binding } from "./names.js";
import type { Roles } from "./roles.js";
import type { Scoping } from "./scopes.js";
import type { GrowingNode, Node } from "./tree.js";
import type { Parse, ParserName } from "./tree-sitter.js";

/** What a grammar has at hand when it builds its own tree. */
export interface BuildContext {
  /** The text of all files, as parsers see it. */
  readonly view: string;
  /** The grammar's tree-sitter parser. */
  readonly parse: Parse;
  /** Parses a span in another language, as the next child of `parent`. */
  readonly embed: (language: string, span: Span, parent: GrowingNode) => void;
}

/** What a grammar has at hand when it binds names. */
export interface BindContext {
  /** The outermost nodes of its languages, in text order. */
  readonly roots: readonly Node[];
  readonly text: string;
  readonly sources: Sources;
  /** The bindings by scope. Call it once: after an edit it mends its last answer. */
  readonly resolve: (scoping: Scoping) => readonly Binding[];
}

export type Bind = (context: BindContext) => readonly Binding[];

/** How a result is laid out: the white space to put between two siblings. Undefined leaves it as it is. */
export type Spacing = (left: Node, right: Node, text: string) => "" | " " | "\n" | undefined;

/** How one language is parsed and printed. The first three entries are enough: the parser's rules tell the rest. */
/** How to ask a compiler about a file. */
export interface Checker {
  /** The command that only says what is wrong with a file, named last, given the program that the user's test calls. */
  readonly argvFor: (program: string) => readonly string[];
  /** What passes read of its messages. */
  readonly gistOf: (messages: string) => string;
}

export interface Grammar {
  /** The `--lang` name. */
  readonly name: string;
  readonly extensions: readonly string[];
  readonly parser: ParserName;

  /** Which of the parser's nodes are calls, blocks and the like. The shared rewrites need it. */
  readonly roles?: Roles;
  /** The smallest texts of some node types, best first, where the shortest that the rules derive will not do. */
  readonly standIns?: readonly (readonly [type: string, text: string])[];
  /** Node types whose items parse as those of a file do. After an edit, only the items that it touched are parsed again. */
  readonly blocks?: readonly string[];
  /** For nodes that `build` makes: tokens that go with the optional child after them, as `=` goes with a value. */
  readonly joiners?: readonly string[];
  /** Node types whose white space has meaning. The layout leaves their inside alone. */
  readonly atoms?: readonly string[];
  /** Leaf types whose text is free, such as the inside of a string. They are cut piece by piece. */
  readonly prose?: readonly string[];
  /** Node types that are valid only somewhere inside one of some other types, as `return` is in a function. */
  readonly confined?: Readonly<Record<string, readonly string[]>>;
  /**
   * Matches comments and strings, whose brackets do not count when a huge file is outlined. A group that repeats for
   * each character would overflow the stack on a long literal.
   */
  readonly opaque?: RegExp;
  /** The languages that can occur inside a file with this text. */
  readonly embeds?: (text: string) => readonly string[];
  /** The indentation of lines may have meaning, so it is kept, and follows text that moves. */
  readonly isIndented?: boolean;
  /** The command that preprocesses a file, named last, to standard output. */
  readonly preprocessor?: readonly string[];
  readonly checker?: Checker;

  /** Hides from the parser what it would misread. The length must stay the same. */
  readonly disguise?: (view: string) => string;
  /** Insertions of what the language lets one leave out, but the parser needs. They leave no trace in the tree. */
  readonly implied?: (view: string) => Edit;
  /** Builds the tree in place of the tree-sitter parser. */
  readonly build?: (span: Span, parent: GrowingNode, context: BuildContext) => void;
  /** `build` parses only what has changed, and so takes files of this many units in all. Its trees are never derived. */
  readonly incrementalUpTo?: number;
  /** The trees of `build` do not follow the parser's rules, so only its node types say what may go. */
  readonly ignoresRules?: boolean;
  /** Adds to a tree what the parser leaves out. */
  readonly refine?: (root: Node, view: string) => void;
  /** Overrules the rules on whether a child may go. */
  readonly isOptional?: (node: Node, text: string) => boolean | undefined;
  /** What goes in a list's stead when all its items go, though its rule lets it be empty. */
  readonly ifEmptied?: (list: Node) => Node | undefined;
  /** Overrules the rules on whether a node of some type may stand where `place` is. */
  readonly fits?: (place: Node, type: string, text: string) => boolean | undefined;
  /** The text before and after `node` that lets it stand where `place` is, as `;` makes an expression a statement. */
  readonly adapt?: (place: Node, node: Node, text: string) => readonly [string, string] | undefined;
  /** Whether a node is a syntax error that the parser lets through. */
  readonly isFault?: (node: Node, text: string) => boolean;
  /** The kinds of flaw that a file has, and that its tree does not show. */
  readonly flawsIn?: ((source: Source) => readonly string[]) | undefined;
  /** Matches the names that need no declaration. */
  readonly builtIns?: RegExp;
  /** In more text than this, its tree and names are too rough to say whether it is valid. */
  readonly exactUpTo?: number;
  /** Finds the names in all trees of the languages that share this function, across files. */
  readonly bind?: Bind;
  readonly spacing?: Spacing;
}
