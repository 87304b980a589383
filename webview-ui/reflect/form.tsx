import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  CATEGORIES,
  DEVIATION_MEANINGS,
  DEVIATION_TYPES,
  OUTCOMES,
  count,
  lessonHome,
  type Draft,
  type Question,
} from '../../src/core/app';
import { Prose } from '../shared/parts';
import type { FromReflect, ReflectState } from './protocol';

type Answer = NonNullable<Draft['answers']>[string];

/** The stored answers are terse, and would not say what there is too much of. */
const SIZE_NAMES: Record<string, string> = { 'too-few': 'too few pieces', 'too-many': 'too many pieces' };
const BRAIN_NAMES = {
  none: 'Only in this retrospective',
  project: 'As a theme of this project',
  shared: 'As a theme of every project',
};

/** The questions and the suggested judgement. Every change is sent at once, so the draft outlives the page. */
export function Form({ state, send }: { state: ReflectState; send(message: FromReflect): void }): VNode {
  const { account, questions, answered, suggested, analyst } = state;
  const [draft, setDraft] = useState(state.draft);
  const change = (changes: Draft): void => {
    const next = { ...draft, ...changes };
    setDraft(next);
    send({ type: 'draft', draft: next });
  };
  const answer = (id: string, changes: Answer): void => {
    const { means } =
      questions.find((each) => each.id === id)?.options.find(({ label }) => label === changes.choice) ?? {};
    change({
      answers: { ...draft.answers, [id]: { ...draft.answers?.[id], ...changes } },
      // The person knows better than the rules what kind of trouble it was.
      ...(means && { deviationType: means }),
    });
  };
  const {
    outcome = suggested.outcome,
    deviationType = suggested.deviationType,
    lesson = suggested.lesson,
    leftOut = [],
  } = draft;
  const { brain, category } = lessonHome(draft, { lesson, deviationType }, state);
  const submit = (event: Event): void => {
    event.preventDefault();
    send({ type: 'submit', draft });
  };
  const filings = [
    ...account.diagnostics.map(({ title, deadEnds, fix }) => ({
      key: title,
      text: `Dead end: ${title}`,
      detail: `Tried ${deadEnds.join('; ')}. What worked: ${fix}.`,
    })),
    ...account.decisions.map(({ choice, alternative, reason }) => ({
      key: choice,
      text: `Decision: ${choice}`,
      detail: `Rather than ${alternative}. ${reason}.`,
    })),
  ];

  return (
    <form
      aria-label="Reflection"
      onSubmit={submit}
      onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit(event)}
    >
      <div class="pair">
        <label class="field">
          Anything else that the next agent should know?
          <textarea
            rows={3}
            aria-label="Notes"
            value={draft.answers?.notes?.text ?? ''}
            placeholder="Agents are told this when they work on these files."
            onInput={(event) => answer('notes', { text: event.currentTarget.value })}
          />
        </label>
        <label class="field">
          Lesson
          <textarea
            rows={3}
            value={lesson}
            placeholder="What would have saved the trouble? Leave it empty if nothing."
            onInput={(event) => change({ lesson: event.currentTarget.value })}
          />
        </label>
      </div>
      {lesson.trim() !== '' && (
        <div class="pair">
          <Choose
            label="Keep the lesson"
            value={brain}
            values={['none', 'project', 'shared']}
            names={BRAIN_NAMES}
            onChange={(value) => change({ brain: value })}
          />
          {brain !== 'none' && (
            <Choose
              label="Category"
              value={category}
              values={CATEGORIES}
              onChange={(value) => change({ category: value })}
            />
          )}
        </div>
      )}
      {analyst && (
        <p class={analyst.refined ? 'notice' : 'notice warning'} role="status">
          <Prose text={analyst.note} />
        </p>
      )}
      {questions
        .filter(({ id }) => id !== 'notes')
        .map((question) => (
          <Ask
            key={question.id}
            question={question}
            answer={draft.answers?.[question.id] ?? {}}
            onChange={(changes) => answer(question.id, changes)}
          />
        ))}
      {answered.length > 0 && (
        <details>
          <summary>{count(answered.length, 'earlier answer')}, kept and not asked again</summary>
          {answered.map((each) => (
            <p>
              <span class="muted">
                <Prose text={each.question} />
              </span>
              <span class="typed">{each.answer}</span>
            </p>
          ))}
        </details>
      )}
      <div class="pair">
        <Choose label="Outcome" value={outcome} values={OUTCOMES} onChange={(value) => change({ outcome: value })} />
        <Choose
          label="Deviation"
          value={deviationType}
          values={DEVIATION_TYPES}
          onChange={(value) => change({ deviationType: value })}
        />
      </div>
      <p class="muted hint">
        {DEVIATION_MEANINGS[deviationType]}.{' '}
        {deviationType === suggested.deviationType && deviationType !== 'none' && <Prose text={suggested.deviation} />}
      </p>
      {filings.length > 0 && (
        <fieldset>
          <legend>Also file</legend>
          {filings.map(({ key, text, detail }) => (
            <label class="option">
              <input
                type="checkbox"
                checked={!leftOut.includes(key)}
                onChange={(event) =>
                  change({
                    leftOut: event.currentTarget.checked ? leftOut.filter((each) => each !== key) : [...leftOut, key],
                  })
                }
              />
              <span>
                <Prose text={text} />{' '}
                <span class="muted">
                  <Prose text={detail} />
                </span>
              </span>
            </label>
          ))}
        </fieldset>
      )}
      <div class="actions">
        <button type="submit" class="primary">
          Save Reflection
        </button>
        {state.hasAnalyst && (
          <button type="button" onClick={() => send({ type: 'refine' })}>
            Refine with Analyst
          </button>
        )}
        <button type="button" onClick={() => send({ type: 'skip' })}>
          Skip
        </button>
        <span class="muted">Every question is optional.</span>
      </div>
    </form>
  );
}

function Ask({
  question,
  answer,
  onChange,
}: {
  question: Question;
  answer: Answer;
  onChange(changes: Answer): void;
}): VNode {
  const { id, header, options } = question;
  const { choice, text = '' } = answer;
  return (
    <fieldset>
      <legend>
        <Prose text={question.question} />
      </legend>
      <div class={id === 'roadblock' ? undefined : 'inline'}>
        {options.map(({ label, description }) => (
          <label class="option" title={description}>
            <input type="radio" name={id} checked={choice === label} onChange={() => onChange({ choice: label })} />
            <span>
              <Prose text={SIZE_NAMES[label] ?? label} />{' '}
              {id === 'roadblock' && description && <span class="muted">({description})</span>}
            </span>
          </label>
        ))}
      </div>
      {(choice !== undefined || text !== '') && (
        <input
          type="text"
          aria-label={`Comment on ${header}`}
          placeholder="Add a comment"
          value={text}
          onInput={(event) => onChange({ text: event.currentTarget.value })}
        />
      )}
    </fieldset>
  );
}

interface ChooseProps<T extends string> {
  label: string;
  value: T;
  values: readonly T[];
  names?: Record<T, string>;
  onChange(value: T): void;
}

function Choose<T extends string>({ label, value, values, names, onChange }: ChooseProps<T>): VNode {
  return (
    <label class="field">
      {label}
      <select
        aria-label={label}
        value={value}
        onChange={(event) => onChange(values[event.currentTarget.selectedIndex] ?? value)}
      >
        {values.map((each) => (
          <option value={each}>{names?.[each] ?? each}</option>
        ))}
      </select>
    </label>
  );
}
