// Lets Playwright drive a page that Puppeteer has opened, so that a test's locators mean just what they did.
import type { ConnectOverCDPTransport, Page as TestPage } from "playwright-core";
import type { CDPSession, Page } from "puppeteer-core";

interface Message {
  readonly id: number;
  readonly method: string;
  readonly params?: object;
  readonly sessionId?: string;
}

/** Carries Playwright's messages through a session of its own with the browser, and those that it starts from there. */
function transportOver(root: CDPSession): ConnectOverCDPTransport {
  const sessions = new Map<string | undefined, CDPSession>();
  const transport: ConnectOverCDPTransport = {
    async send(message) {
      const { id, method, params, sessionId } = message as Message;
      try {
        const session = sessions.get(sessionId);
        if (!session) throw new Error("No session with given id");
        transport.onmessage?.({ id, sessionId, result: await session.send(method as never, params as never) });
      } catch (error) {
        const { originalMessage, message } = error as Error & { originalMessage?: string };
        transport.onmessage?.({ id, sessionId, error: { message: originalMessage || message } });
      }
    },
    close() {
      root.detach().catch(() => undefined);
      transport.onclose?.();
    },
  };
  const listen = (session: CDPSession, sessionId?: string): void => {
    sessions.set(sessionId, session);
    session.on("sessionattached", (child) => listen(child, child.id()));
    session.on("*", ((method: unknown, params: unknown) => {
      if (typeof method === "string" && method.includes(".")) transport.onmessage?.({ method, params, sessionId });
    }) as never);
  };
  listen(root);
  return transport;
}

export interface Bridge {
  readonly page: TestPage;
  close(): void;
}

/** The page must still be empty. Playwright keeps what it needs in `folder`. */
export async function bridgeTo(page: Page, folder: string): Promise<Bridge> {
  const { chromium } = await import("playwright-core");
  // Playwright sees all the browser's tabs, and knows none of Puppeteer's names for them.
  const address = `about:blank#${crypto.randomUUID()}`;
  await page.goto(address);
  const transport = transportOver(await page.browser().target().createCDPSession());
  const browser = await chromium.connectOverCDP(transport, { artifactsDir: folder, noDefaults: true, timeout: 0 });
  const own = browser
    .contexts()
    .flatMap((context) => context.pages())
    .find((tab) => tab.url() === address);
  // With no listener it would dismiss the dialogs that Coppice accepts.
  own?.context().on("dialog", () => undefined);
  if (!own) throw new Error("Playwright does not see the page");
  return { page: own, close: transport.close };
}
