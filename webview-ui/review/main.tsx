import type { VNode } from 'preact';
import { startPage, type PageProps } from '../shared/page';
import { Batch } from './batch';
import { ProposalPage } from './proposal';
import { useShortcuts } from './keys';
import type { FromReview, ReviewState } from './protocol';
import './review.css';

function Review({ state, ...rest }: PageProps<ReviewState, FromReview>): VNode {
  useShortcuts();
  return state.view === 'batch' ? <Batch state={state} {...rest} /> : <ProposalPage state={state} {...rest} />;
}

startPage(Review);
