import type { VNode } from 'preact';
import { addsToTitle, count, describeConfirmation, isUnread, localDay, type Lesson } from '../../src/core/app';
import { startPage, type PageProps } from '../shared/page';
import { EvidenceLink, EvidenceList, Link, Prose } from '../shared/parts';
import { ScorecardView } from '../shared/scorecard';
import { TaskView } from '../shared/task';
import { Comparison } from './comparison';
import type { FromLesson, LessonState } from './protocol';
import './lesson.css';

type Props = PageProps<LessonState, FromLesson>;

const KINDS = { landmine: 'Landmine', correction: 'Correction', workflow: 'Workflow' };
const STATUSES = { challenged: 'Challenged', resolved: 'Resolved', dismissed: 'Dismissed' };
const SCOPES = {
  machine: 'This depends on the machine rather than the repository, so Forge proposes it for no shared file.',
  sandbox: "This comes from the agent's sandbox rather than the repository, so Forge proposes it for no shared file.",
};

function LessonPage(props: Props): VNode {
  const { lesson, facts, scorecard, task, doubt, earlierWordings } = props.state;
  return (
    <>
      <h1>
        <Prose text={lesson.title} />
      </h1>
      <div class="facts">
        <span class="badge">{KINDS[lesson.kind]}</span>
        {doubt && <span class="badge">Candidate</span>}
        {lesson.shared && <span class="badge">Shared</span>}
        {facts.map((fact) => (
          <span>{fact}</span>
        ))}
      </div>
      <Notices {...props} />
      {addsToTitle(lesson) && (
        <p class="card rule">
          <Prose text={lesson.rule} />
        </p>
      )}
      <Actions {...props} />
      <List title="What you wrote earlier" items={earlierWordings} render={(text) => <Prose text={text} />} />
      <Comparison lesson={lesson} />
      {task && (
        <>
          <h2>The cure is a task</h2>
          <TaskView task={task} onHandOver={(way) => props.send({ action: `${way}-task` })} />
        </>
      )}
      {scorecard && (
        <>
          <h2>Scorecard</h2>
          <ScorecardView card={scorecard} onReword={() => props.send({ action: 'reword' })} />
        </>
      )}
      <List title="Steps" items={lesson.steps} ordered render={(step) => <code>{step}</code>} />
      <List title="Dead ends" items={lesson.deadEnds} render={(text) => <Prose text={text} />} />
      <List
        title="How the cause was found"
        items={lesson.diagnosticPath ? [lesson.diagnosticPath] : []}
        render={(text) => <Prose text={text} />}
      />
      <List title="Commands" items={lesson.shared?.commands} render={(command) => <code>{command}</code>} />
      <List
        title="Files"
        items={lesson.paths}
        render={(path) =>
          /[*?{]/.test(path) ? <code>{path}</code> : <EvidenceLink target={`file:${path}`}>{path}</EvidenceLink>
        }
      />
      <h2>Evidence</h2>
      <EvidenceList evidence={lesson.evidence} />
      <Conversations conversations={props.state.conversations} isPooled={lesson.team !== undefined} />
    </>
  );
}

const UNTOLD = {
  rejected: 'You rejected what Forge drafted from this, so agents are not told it. Reopen that, or approve a rule.',
  secret:
    'Its words hold a credential or a mask, so agents are not told it. Give it a rule that names a variable instead.',
  risky:
    'Its title holds a risky command that somebody else wrote, so agents are told it only if you approve it as a rule.',
};

function Notices({ state: { lesson, untold, doubt, needsLine, guarded, canGuard }, send }: Props): VNode {
  return (
    <>
      {doubt && !isClosed(lesson) && (
        <p class="notice">
          <strong>Forge is not sure of this.</strong> <Prose text={doubt} /> It is not proposed, and agents are not told
          it, until you {needsLine ? 'say what they should do' : 'confirm or reword it'}.
        </p>
      )}
      {lesson.shared && (
        <p class="notice">
          The team shares this, so every clone has it. To change it, edit{' '}
          <EvidenceLink target={`file:${lesson.shared.files[0]}`}>{lesson.shared.files[0]}</EvidenceLink>.
        </p>
      )}
      {lesson.confirmed && (
        <p class="notice">
          {describeConfirmation(lesson.confirmed)}{' '}
          {lesson.confirmed.mined === undefined &&
            'Forge no longer finds it in the history, so it stands on your word. '}
          <Link onClick={() => send({ action: 'take-back' })}>Take Back</Link>
        </p>
      )}
      {guarded && !canGuard && (
        <p class="notice warning">Its guard is on, but Forge no longer sees anything in a call that foretells this.</p>
      )}
      {lesson.shared && isClosed(lesson) && (
        <p class="notice">
          <strong>Muted.</strong> Your agents are not told it. Your colleagues' still are.
        </p>
      )}
      {lesson.awaitsDecision && (
        <p class="notice warning">
          <strong>This is back in the code.</strong> <Prose text={lesson.statusReason ?? ''} /> Forge cannot tell
          whether the fault was mended, so agents are not warned of it until you decide.
        </p>
      )}
      {lesson.status !== 'active' && !lesson.shared && !lesson.awaitsDecision && (
        <p class="notice">
          <strong>{STATUSES[lesson.status]}.</strong> <Prose text={lesson.statusReason ?? ''} /> Agents are not told
          about it.
        </p>
      )}
      {lesson.status === 'active' && lesson.statusReason && (
        <p class="notice">
          <Prose text={lesson.statusReason} />
        </p>
      )}
      {lesson.status === 'active' && untold && <p class="notice">{UNTOLD[untold]}</p>}
      {lesson.recordedBy === 'agent' && !lesson.seen && (
        <p class="notice warning">
          An agent recorded this. No other agent is told until you have read it.{' '}
          <button onClick={() => send({ action: 'release' })}>Share with Agents</button>
        </p>
      )}
      {lesson.answered && <AnswerNotice answered={lesson.answered} isOpen={!isClosed(lesson)} send={send} />}
      {lesson.scope !== 'repository' && !lesson.shared && <p class="notice">{SCOPES[lesson.scope]}</p>}
      {lesson.unproposed && !doubt && !lesson.confirmed && lesson.scope === 'repository' && (
        <p class="notice">
          {isUnread(lesson) ? 'No rule is proposed.' : 'Agents are told this, and no rule is proposed.'}{' '}
          <Prose text={lesson.unproposed} />
        </p>
      )}
      {lesson.riskyFix && !lesson.confirmed?.reworded && (
        <p class="notice warning">
          The fix that was seen deletes something or skips a check. Agents get it only if you approve it as a rule.
        </p>
      )}
    </>
  );
}

function AnswerNotice(
  props: Pick<Props, 'send'> & { answered: NonNullable<Lesson['answered']>; isOpen: boolean },
): VNode {
  const { itemId, by, at, seen } = props.answered;
  const waits = props.isOpen && !seen;
  return (
    <p class={waits ? 'notice warning' : 'notice'}>
      This is a model's answer, from {by} on {localDay(at)}. Forge checked it against the evidence.{' '}
      {waits && 'Agents get its words once you share them or approve the rule. '}
      {waits && <button onClick={() => props.send({ action: 'release', itemId })}>Share with Agents</button>}{' '}
      <Link onClick={() => props.send({ action: 'drop', itemId })}>Drop the Answer</Link>
    </p>
  );
}

function Actions({ state: { lesson, proposal, guarded, canGuard, canShare, doubt, needsLine }, send }: Props): VNode {
  const button = (action: FromLesson['action'], label: string, primary = false): VNode => (
    <button class={primary ? 'primary' : undefined} onClick={() => send({ action })}>
      {label}
    </button>
  );
  if (isClosed(lesson)) return <div class="actions">{button('reopen', lesson.shared ? 'Unmute' : 'Reopen')}</div>;
  if (lesson.awaitsDecision) {
    return (
      <div class="actions">
        {button('reopen', 'Keep Warning', true)}
        {button('fine-now', 'It Is Fine Now')}
      </div>
    );
  }
  if (doubt) {
    return (
      <div class="actions">
        {button('confirm', needsLine ? 'Write the Rule' : 'Confirm', true)}
        {!needsLine && button('reword-lesson', 'Reword')}
        {proposal?.status === 'pending' && button('review', 'Review the Drafted Rule')}
        {guarded && button('guard', 'Turn Guard Off')}
        {button('dismiss', 'Dismiss')}
      </div>
    );
  }
  return (
    <div class="actions">
      {proposal?.status === 'pending' &&
        button('review', proposal.isRepair ? 'Review the Repair' : 'Review the Drafted Rule', true)}
      {proposal?.status === 'applied' && button('review', `Approved into ${proposal.path}`)}
      {!proposal &&
        !(lesson.confirmed && lesson.scope !== 'repository') &&
        button('propose', 'Make It a Rule', !lesson.shared)}
      {canShare && button('share', 'Share with the Team')}
      {lesson.confirmed && button('reword-lesson', 'Reword')}
      {button('copy', 'Copy Rule')}
      {(guarded || canGuard) && button('guard', guarded ? 'Turn Guard Off' : 'Turn Guard On')}
      {!lesson.shared && button('resolve', 'Resolve')}
      {button('dismiss', lesson.shared ? 'Mute for Me' : 'Dismiss')}
    </div>
  );
}

function isClosed({ status }: LessonState['lesson']): boolean {
  return status === 'resolved' || status === 'dismissed';
}

function List(props: {
  title: string;
  items: string[] | undefined;
  ordered?: boolean;
  render(item: string): VNode;
}): VNode | null {
  if (!props.items?.length) return null;
  const items = props.items.map((item) => <li>{props.render(item)}</li>);
  return (
    <>
      <h2>{props.title}</h2>
      {props.ordered ? <ol>{items}</ol> : <ul>{items}</ul>}
    </>
  );
}

function Conversations({
  conversations,
  isPooled,
}: Pick<LessonState, 'conversations'> & { isPooled: boolean }): VNode | null {
  if (conversations.length === 0) return null;
  return (
    <details class="conversations">
      <summary>
        {isPooled ? 'Your' : 'All'} {count(conversations.length, 'conversation')}
      </summary>
      <table>
        {conversations.map(({ ref, title, at, wastedCalls }) => (
          <tr>
            <td class="muted">{localDay(at)}</td>
            <td>
              <EvidenceLink target={ref}>{title}</EvidenceLink>
            </td>
            <td class="muted">{wastedCalls > 0 && `${count(wastedCalls, 'call')} lost`}</td>
          </tr>
        ))}
      </table>
    </details>
  );
}

startPage(LessonPage);
