// What to type, where a page comes from a development server.
import { fieldOf, packageAt } from "../../../inputs/packages.js";
import { indent, shellLine } from "../../../report/text.js";

const USUAL_SCRIPTS = ["dev", "start", "serve"];

export function serveAdvice(url: string): string {
  const scripts = fieldOf(packageAt(process.cwd(), "").manifest, "scripts");
  const script = USUAL_SCRIPTS.find((name) => name in scripts);
  const line = shellLine(["coppice", "page", url, "--serve", `npm run ${script ?? "dev"}`]);
  const where = script ? "" : " in the project's folder";
  return `This is a development server, which sends built code. To reduce your own source, type this${where}:\n${indent(line)}`;
}
