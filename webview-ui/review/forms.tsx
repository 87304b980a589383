import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useKept } from '../shared/page';
import type { ProposalState } from './protocol';

export type Editable = NonNullable<ProposalState['editable']>;

const REASONS = ['It is wrong', 'It is no longer true', 'It is not worth the context', 'It belongs somewhere else'];

interface FormProps<T> {
  busy: boolean;
  onSubmit(value: T): void;
  onCancel(): void;
}

export function EditForm({
  value,
  line,
  onChange,
  ...form
}: FormProps<Editable> & { value: Editable; line?: number; onChange(value: Editable): void }): VNode {
  return (
    <Form
      label="Save"
      line={'files' in value ? line : undefined}
      {...form}
      onSubmit={() => form.onSubmit(value)}
      hint="The gates run again. Nothing is written until you approve."
    >
      {'rule' in value ? (
        <label>
          Rule
          <textarea rows={3} value={value.rule} onInput={(event) => onChange({ rule: event.currentTarget.value })} />
        </label>
      ) : (
        value.files.map((file, index) => (
          <label>
            {file.path}
            <textarea
              rows={Math.min(24, file.after.split('\n').length + 2)}
              spellcheck={false}
              value={file.after}
              onInput={(event) =>
                onChange({ files: value.files.with(index, { ...file, after: event.currentTarget.value }) })
              }
            />
          </label>
        ))
      )}
    </Form>
  );
}

export function RejectForm(form: FormProps<string>): VNode {
  const [reason, setReason] = useKept('reason', '');
  return (
    <Form
      label="Reject"
      {...form}
      onSubmit={() => form.onSubmit(reason)}
      hint="It will not return, even reworded, without new evidence, and agents will not be told it."
    >
      <label>
        Reason
        <input type="text" value={reason} onInput={(event) => setReason(event.currentTarget.value)} />
      </label>
      <div class="facts reasons">
        {REASONS.map((each) => (
          <button type="button" class="link" onClick={() => setReason(each)}>
            {each}
          </button>
        ))}
      </div>
    </Form>
  );
}

/** Takes the focus when it opens, at the start of `line`. Escape cancels it, and Ctrl+Enter submits it from a text area. */
function Form(
  props: FormProps<void> & { label: string; hint: string; line?: number; children: ComponentChildren },
): VNode {
  const { busy, onSubmit, onCancel, label, hint, line, children } = props;
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    const field = form.current?.querySelector<HTMLInputElement>('textarea, input');
    const start = line && field?.value.split('\n', line - 1).reduce((length, text) => length + text.length + 1, 0);
    if (start !== undefined) field?.setSelectionRange(start, start);
    field?.focus();
  }, []);
  return (
    <form
      ref={form}
      class="card"
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) onSubmit();
      }}
      onKeyDown={(event) => {
        if (event.key === 'Escape') onCancel();
        else if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !busy) onSubmit();
      }}
    >
      {children}
      <div class="actions">
        <button type="submit" class="primary" disabled={busy}>
          {label}
        </button>
        <button type="button" onClick={onCancel}>
          Cancel
        </button>
        <span class="muted">{hint}</span>
      </div>
    </form>
  );
}
