import { totalmem } from "node:os";

/** The memory of this machine, or of the container that Coppice is in. */
export const MACHINE_MEMORY: number = Math.min(totalmem(), process.constrainedMemory?.() || Number.POSITIVE_INFINITY);
