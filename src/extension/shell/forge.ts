import * as vscode from 'vscode';
import { ForgeError, describeError, describeProblem, hasCode, type Work } from '../../core/app';
import { askEditorModel } from '../analyst/editor-model';
import { Engine } from '../engine/engine';
import type { InputOf, OperationName, ResultOf } from '../engine/operations';
import { Folders, type Folder } from './folders';
import { showMessage } from './messages';
import { editorGitPath, readSettings } from './settings';

export interface CallOptions extends Work {
  /** The current folder when left out. */
  folder?: Folder;
}

type Call<N extends OperationName> =
  undefined extends InputOf<N>
    ? [input?: InputOf<N>, options?: CallOptions]
    : [input: InputOf<N>, options?: CallOptions];

/** What every feature of the extension is given. It owns whatever is handed to {@link Forge.own}. */
export class Forge {
  readonly log: vscode.LogOutputChannel;
  readonly folders: Folders;
  /** A folder's store changed, here or in another process; or, with undefined, the folders did. */
  readonly onDidChange: vscode.Event<Folder | undefined>;
  private readonly changed: vscode.EventEmitter<Folder | undefined>;
  private readonly engine: Engine;
  private readonly loggedProblems = new Set<string>();

  constructor(readonly context: vscode.ExtensionContext) {
    this.log = this.own(vscode.window.createOutputChannel('Forge', { log: true }));
    this.folders = this.own(new Folders(context.workspaceState));
    this.changed = this.own(new vscode.EventEmitter());
    this.onDidChange = this.changed.event;
    this.own(this.folders.onDidChange(() => this.changed.fire(undefined)));
    this.engine = this.own(
      new Engine({
        askModel: ({ settings }, prompt, signal) => askEditorModel(context, settings, prompt, signal),
        reportProblems: (problems) => problems.map(describeProblem).forEach((problem) => this.logOnce(problem)),
      }),
    );
  }

  own<T extends vscode.Disposable>(disposable: T): T {
    this.context.subscriptions.push(disposable);
    return disposable;
  }

  /** Keeps one watch for each folder, from the end of activation on, and starts them anew when the folders change. */
  watchFolders(watch: (folder: Folder) => vscode.Disposable): void {
    let watches: vscode.Disposable[] = [];
    const stop = (): void => watches.forEach((each) => each.dispose());
    const start = (): void => {
      stop();
      watches = this.folders.all.map((folder) => watch(folder));
    };
    this.own({ dispose: stop });
    this.own(this.folders.onDidChange(start));
    setImmediate(start);
  }

  /** The current folder, for work that needs one. */
  get folder(): Folder {
    const folder = this.folders.current;
    if (!folder) throw new ForgeError('no_folder', 'Open a folder first. Forge learns from one project at a time.');
    return folder;
  }

  /** The folder whose path a command was given as an argument, or else the current one. */
  folderOr(path: unknown): Folder {
    return (typeof path === 'string' && this.folders.at(path)) || this.folder;
  }

  /** Runs an operation that changes nothing that a view or an agent sees. */
  read<N extends OperationName>(operation: N, ...[input, options]: Call<N>): Promise<ResultOf<N>> {
    return this.run(operation, input, options);
  }

  /** Runs an operation that writes, then refreshes the views. Refused in Restricted Mode. */
  async change<N extends OperationName>(operation: N, ...[input, options]: Call<N>): Promise<ResultOf<N>> {
    const folder = options?.folder ?? this.folder;
    this.requireTrust();
    try {
      return await this.run(operation, input, { ...options, folder });
    } finally {
      this.announceChange(folder);
    }
  }

  announceChange(folder: Folder): void {
    this.changed.fire(folder);
  }

  requireTrust(): void {
    if (vscode.workspace.isTrusted) return;
    throw new ForgeError(
      'restricted',
      'In Restricted Mode Forge only shows what it already knows. Trust this folder to do more.',
    );
  }

  /** Registers a command whose failure is shown to the user. Its arguments can come from any extension, so check them. */
  command(id: string, handler: (...args: unknown[]) => unknown): void {
    this.own(
      vscode.commands.registerCommand(id, async (...args: unknown[]) => {
        try {
          return await handler(...args);
        } catch (error) {
          void this.showError(error);
          return undefined;
        }
      }),
    );
  }

  /** Runs a job under a notification that shows its progress and can cancel it. */
  async withProgress<T>(title: string, job: (work: Work) => Promise<T>): Promise<T> {
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    return vscode.window.withProgress(options, (progress, token) => {
      const cancellation = new AbortController();
      token.onCancellationRequested(() => cancellation.abort());
      return job({ signal: cancellation.signal, progress: (message) => progress.report({ message }) });
    });
  }

  /** For failures of background work, which must not interrupt anyone. */
  logError(error: unknown): void {
    if (hasCode(error, 'cancelled')) return;
    const detail = error instanceof ForgeError ? error.cause : error instanceof Error && error.stack;
    this.log.error(typeof detail === 'string' ? detail : describeError(error));
  }

  async showError(error: unknown): Promise<void> {
    const code = error instanceof ForgeError ? error.code : 'failed';
    if (code === 'cancelled') return;
    this.logError(error);
    if (code === 'restricted') {
      await showMessage('warning', describeError(error), {
        'Manage Trust': () => vscode.commands.executeCommand('workbench.trust.manage'),
      });
    } else {
      await showMessage(
        code === 'no_folder' ? 'info' : 'error',
        describeError(error),
        code === 'no_folder' ? {} : { 'Show Log': () => this.log.show() },
      );
    }
  }

  private async run<N extends OperationName>(
    operation: N,
    input: unknown,
    options: CallOptions = {},
  ): Promise<ResultOf<N>> {
    const { path } = options.folder ?? this.folder;
    const started = performance.now();
    const place = { folder: path, gitPath: editorGitPath(), trusted: vscode.workspace.isTrusted };
    try {
      return (await this.engine.run(
        { operation, input, settings: readSettings(path), ...place },
        options,
      )) as ResultOf<N>;
    } finally {
      this.log.debug(`${operation} took ${Math.round(performance.now() - started)} ms`);
    }
  }

  private logOnce(problem: string): void {
    if (!this.loggedProblems.has(problem)) this.log.warn(`Skipped ${problem}`);
    this.loggedProblems.add(problem);
  }
}
