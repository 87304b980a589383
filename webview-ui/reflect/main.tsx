import type { VNode } from 'preact';
import { localDay } from '../../src/core/app';
import { startPage, type PageProps } from '../shared/page';
import { Prose } from '../shared/parts';
import { Findings, Highlights } from './findings';
import { Form } from './form';
import type { FromReflect, ReflectState } from './protocol';
import { Result } from './result';
import './reflect.css';

function Reflection({ state, send }: PageProps<ReflectState, FromReflect>): VNode {
  const { account, story, result, cost, highlights } = state;
  const title = story?.title ?? account.title;
  return (
    <div class="reflection">
      <h1 class="clamped" title={title}>
        <Prose text={title} />
      </h1>
      <div class="facts">
        {[localDay(account.endedAt), ...cost.slice(0, 2)].map((fact) => (
          <span>{fact}</span>
        ))}
      </div>
      <Highlights items={highlights} />
      {result ? <Result result={result} send={send} /> : <Form state={state} send={send} />}
      <Findings state={state} send={send} />
    </div>
  );
}

startPage(Reflection);
