import { type Format, firstOf, formatOf, INTERNAL_ERROR } from "../format.js";
import { placeIn } from "../frames.js";
import { interruptedStack } from "../native-frames.js";

/** The handler's own frames, for a system whose C library is not among them. */
const HANDLER = /^(?:llvm::(?:sys::|CrashRecovery)|(?:CrashRecovery)?SignalHandler$)/;

export const llvm: Format = firstOf(
  formatOf("failed assertion", /^(?:(.*)\n)?(UNREACHABLE executed.*)/m, ([, , where = ""]) => ({
    place: placeIn(where),
  })),
  // The verifier gives its reason, then the faulty code, and then the same last words for every fault.
  formatOf(INTERNAL_ERROR, /^([A-Z].*!)\n(?:.*\n){0,20}?.*(Broken (?:module|function) found)/m),
  formatOf(INTERNAL_ERROR, /(?:fatal error: error in backend|LLVM ERROR): (.*)/),
  formatOf(INTERNAL_ERROR, /^(Stack dump)(?: without symbol names.*)?:$/m, (_, rest) => ({
    frames: interruptedStack(rest).filter(({ name }) => !HANDLER.test(name)),
    isGeneric: true,
  })),
);
