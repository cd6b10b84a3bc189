// A view is the file system as one run sees it: read-only, but for overlays whose writes are thrown away with the run.

export interface Mount {
  readonly path: string;
  /**
   * An `overlay` shows a folder with the layers over it. A `replacement` shows only the layers, where the system forbids an
   * overlay of the folder itself. What is `kept` shows as it is, read-only, though an overlay further up would hide it.
   */
  readonly kind: "overlay" | "replacement" | "kept";
}

export interface View {
  readonly mounts: readonly Mount[];
  /** The layer of the candidate. A layer is named by its folder in the supervisor's memory, and holds absolute paths. */
  readonly candidate?: string;
  /** The layer of copies that stand in for what an overlay cannot take from the real folders. */
  readonly standIns?: string;
  /** Where the user lets a run really write. */
  readonly writable: readonly string[];
}

/** What a supervisor that can make views says of itself. */
export interface Confinement {
  /** The path by which Coppice reaches the supervisor's memory, a file system that no other process sees. */
  readonly memory: string;
  /** It has root's own rights. Otherwise it lives in a user namespace, which knows no user and no group but its own. */
  readonly isPrivileged: boolean;
}

/** In that memory, a file that hides whatever lies under it in an overlay. A layer has hard links to it. */
export const WHITEOUT = "whiteout";

/** The code of the error for a folder that holds the candidate, and on which the system will mount no overlay. */
export const NO_OVERLAY = "NO_OVERLAY";
