import type { Report } from '../../../webview-ui/report/protocol';
import type { Forge } from './forge';
import type { Page, PageDefinition } from './page';
import { registerPage, type OpenPage } from './pages';

/** Registers a page that only shows a {@link Report}. */
export function registerReport(forge: Forge, name: string, load: (page: Page) => Promise<Report>): OpenPage {
  const define = async (): Promise<PageDefinition<Report, never>> => {
    const { FromReport } = await import('../../../webview-ui/report/protocol');
    return { messages: FromReport, load, title: ({ title }) => title, handle: () => undefined };
  };
  return registerPage(forge, name, define, 'report');
}
