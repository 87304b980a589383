import type { VNode } from 'preact';
import { day } from '../../src/core/app';
import { startPage, type PageProps } from '../shared/page';
import { Prose } from '../shared/parts';
import { Findings } from './findings';
import { Form } from './form';
import type { FromReflect, ReflectState } from './protocol';
import { Result } from './result';
import './reflect.css';

function Reflection({ state, send }: PageProps<ReflectState, FromReflect>): VNode {
  const { account, result, cost } = state;
  return (
    <>
      <h1>
        <Prose text={account.title} />
      </h1>
      <div class="facts">
        {[day(account.endedAt), ...cost].map((fact) => (
          <span>{fact}</span>
        ))}
      </div>
      <div class="reflection">
        <Findings state={state} send={send} />
        {result ? <Result result={result} send={send} /> : <Form state={state} send={send} />}
      </div>
    </>
  );
}

startPage(Reflection);
