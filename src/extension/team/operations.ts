import type { FindingsState } from '../../../webview-ui/findings/protocol';
import { describeOutgoing, describeRest, hasNews, previewFindings, type Context } from '../../core/app';

export { fetchFindings, proposeSharing, shareFindings, withdrawFindings } from '../../core/app';

export async function findingsState(context: Context): Promise<FindingsState> {
  const outgoing = await previewFindings(context);
  return { outgoing, paragraphs: describeOutgoing(outgoing), rest: describeRest(outgoing), hasNews: hasNews(outgoing) };
}
