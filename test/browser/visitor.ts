import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Locator, Page } from 'playwright-core';

export { launch } from './chromium';

/** Runs `mailroom preview` on a free port, with no key from the environment. */
export async function startCommand(...options: string[]): Promise<{ url: string; stop(): void }> {
  const child = spawn(process.execPath, ['dist/cli.js', 'preview', '--port', '0', ...options], {
    env: {},
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  for await (const line of createInterface(child.stdout)) {
    const url = /^Open (\S+)/.exec(line)?.[1];
    if (url) return { url, stop: () => void child.kill() };
  }
  throw new Error('The preview printed no address.');
}

/** Someone who uses the preview in one browser tab. Each step ends when its answer is on the screen. */
export class Visitor {
  readonly main: Locator;
  readonly sidebar: Locator;

  constructor(readonly page: Page) {
    this.main = page.locator('main');
    this.sidebar = page.locator('#sidebar');
  }

  async settled(): Promise<void> {
    await this.page.locator('body:not([data-loading])').waitFor();
  }

  async click(target: Locator): Promise<void> {
    await target.click();
    await this.settled();
  }

  /** A button outside the sidebar. */
  press(name: string): Promise<void> {
    return this.click(this.page.locator('main, .top').getByRole('button', { name, exact: true }));
  }

  pressInSidebar(name: string): Promise<void> {
    return this.click(this.sidebar.getByRole('button', { name, exact: true }));
  }

  follow(name: string | RegExp): Promise<void> {
    return this.click(this.main.getByRole('link', { name }).first());
  }

  goTo(name: string): Promise<void> {
    return this.click(this.page.locator('nav').getByText(name, { exact: true }));
  }

  async enter(field: Locator, text: string): Promise<void> {
    await field.fill(text);
    await field.press('Enter');
    await this.settled();
  }

  field(label: string): Locator {
    const textbox = this.main.getByRole('textbox', { name: label, exact: true });
    return textbox.or(this.main.getByLabel(label, { exact: true }));
  }

  row(subject: string): Locator {
    return this.main.locator('.threads li', { hasText: subject });
  }

  labelsOn(subject: string): Promise<string[]> {
    return this.row(subject).locator('.chip').allInnerTexts();
  }

  notice(): Promise<string> {
    return this.page.locator('#notices').innerText();
  }

  /** Without a model, this also sorts the mail. */
  start(): Promise<void> {
    return this.pressInSidebar('Start');
  }
}
