// What one browser shows of a page.

export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** An element's border box. Its position is that within its parent's, so that one shift is not told of all that follows. */
export interface Box extends Rectangle {
  readonly path: string;
  /** Its tag with its id or its classes, which is a selector too. */
  readonly label: string;
  readonly hasOwnId: boolean;
  readonly nature: "none" | "inline" | "box";
  /** Where it lies on the page. */
  readonly place: Rectangle;
}

/** What one browser shows. */
export interface Look {
  /** Standards mode or quirks mode. */
  readonly mode: string;
  readonly boxes: readonly Box[];
  /** What the user's `--measure` gives. */
  readonly measured?: unknown;
  /** The part of the page that a screenshot is to show. */
  readonly frame?: Rectangle;
}
