// The engine caches and journals each answer as text. A topic says what type an answer has, and is the one place that
// turns it into that text and back.
import type { Question, Search } from "./search.js";

/** What can be asked about a candidate. The answer is plain data, or undefined where nothing could be learned. */
export interface Topic<Answer> {
  readonly name: string;
  readonly write: (answer: Answer | undefined) => string;
  readonly read: (text: string) => Answer | undefined;
}

export const topicOf = <Answer>(name: string): Topic<Answer> => ({
  name,
  write: (answer) => (answer === undefined ? "" : JSON.stringify(answer)),
  read: (text) => (text === "" ? undefined : (JSON.parse(text) ?? undefined)),
});

export const question = <Candidate, Answer>(
  { name, read }: Topic<Answer>,
  candidate: Candidate,
  ifAnswered: (answer: Answer | undefined) => Search<Candidate>,
): Question<Candidate> => ({ kind: "question", topic: name, candidate, ifAnswered: (text) => ifAnswered(read(text)) });
