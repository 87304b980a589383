// Reads the JavaScript in which Codex calls its tools. Nothing is run: only values that the text spells out are known.
import { parse, type AnyNode, type CallExpression, type VariableDeclarator } from 'acorn';
import { isFields, type Fields } from './reader';

export interface Invocation {
  tool: string;
  input: unknown;
  /** It stands in a branch, or after a way out, and so may not have run. */
  maybe?: true;
}

export interface Source {
  /** In the order in which they are written. An argument that is computed at run time is undefined. */
  invocations: Invocation[];
  /** False when results are printed as they arrive or out of turn, so that their order says nothing. */
  printsInOrder: boolean;
}

type Routine = Extract<AnyNode, { params: unknown }>;
/** What each name stands for: plain data, a function that the script defines, or the result of its nth invocation. */
type Names = Map<string, { value?: unknown; routine?: Routine; result?: number }>;

/** The parts of each kind of node that may be passed by. */
const BRANCHES: Partial<Record<AnyNode['type'], string[]>> = {
  IfStatement: ['consequent', 'alternate'],
  ConditionalExpression: ['consequent', 'alternate'],
  LogicalExpression: ['right'],
  SwitchStatement: ['cases'],
  WhileStatement: ['body'],
  TryStatement: ['handler'],
};

/** Loops and helpers are unrolled, so a short script can describe any amount of work. */
const MAX_STEPS = 50_000;
const MAX_INVOCATIONS = 100;
const MAX_TEXT = 2 ** 22;

/** A script that does not parse, or has no end, shows no invocations. */
export function readSource(script: string): Source {
  const walk = new Walk();
  try {
    walk.visit(parse(script, { ecmaVersion: 'latest', sourceType: 'module' }), new Map());
    return walk.source;
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError) return { invocations: [], printsInOrder: true };
    throw error;
  }
}

class Walk {
  readonly source: Source = { invocations: [], printsInOrder: true };
  private steps = 0;
  /** The functions that are being followed. */
  private readonly entered: Routine[] = [];
  private inCallback = false;
  private branches = 0;
  private mayHaveLeft = false;
  private lastPrinted = 0;

  visit(node: AnyNode, names: Names): void {
    if (++this.steps > MAX_STEPS || this.source.invocations.length > MAX_INVOCATIONS) throw new RangeError();
    if (node.type === 'CallExpression') this.call(node, names);
    else if (node.type === 'FunctionDeclaration') names.set(node.id?.name ?? '', { routine: node });
    else if (isRoutine(node)) this.callBack(node, [], names);
    else if (node.type === 'VariableDeclarator' && node.id.type === 'Identifier' && isRoutine(node.init))
      names.set(node.id.name, { routine: node.init });
    else if (node.type === 'ForOfStatement' && node.left.type === 'VariableDeclaration') {
      this.visit(node.right, names);
      for (const item of itemsOf(valueOf(node.right, names))) {
        const inner = new Map(names);
        bind(node.left.declarations[0]?.id, item, inner);
        this.visit(node.body, inner);
      }
    } else {
      const before = this.source.invocations.length;
      for (const [part, children] of Object.entries(node)) {
        const depth = Number(BRANCHES[node.type]?.includes(part) ?? false);
        this.branches += depth;
        for (const child of [children].flat()) if (isNode(child)) this.visit(child, names);
        this.branches -= depth;
      }
      if (/^(?:Return|Throw|Break|Continue)Statement$/.test(node.type)) this.mayHaveLeft ||= this.branches > 0;
      else if (node.type === 'VariableDeclarator') this.declare(node, before, names);
      else if (node.type === 'AssignmentExpression' || node.type === 'UpdateExpression')
        bind(rootOf('left' in node ? node.left : node.argument), undefined, names);
    }
  }

  /** `before` is the number of invocations before those of its value. */
  private declare({ id, init }: VariableDeclarator, before: number, names: Names): void {
    bind(id, valueOf(init, names), names);
    const holders = id.type === 'ArrayPattern' ? id.elements : [id];
    if (holders.length !== this.source.invocations.length - before) return;
    for (const [position, holder] of holders.entries())
      if (holder?.type === 'Identifier') names.set(holder.name, { result: before + position + 1 });
  }

  /** `before` is the number of invocations before those of what is printed. */
  private print(given: AnyNode[], before: number, names: Names): void {
    const { length } = this.source.invocations;
    for (const result of [...resultsIn(given, names), ...(length > before ? [length] : [])]) {
      if (result < this.lastPrinted) this.source.printsInOrder = false;
      this.lastPrinted = result;
    }
    if (this.inCallback) this.source.printsInOrder = false;
  }

  private call({ callee, arguments: given }: CallExpression, names: Names): void {
    const owner = callee.type === 'MemberExpression' ? callee.object : undefined;
    const name = callee.type === 'MemberExpression' ? keyOf(callee.property, callee.computed, names) : nameOf(callee);
    const [first] = given;
    const callback = isRoutine(first) ? first : names.get(nameOf(first) ?? '')?.routine;
    this.visit(callee, names);
    if (owner && callback && /^(?:map|flatMap|forEach)$/.test(name ?? '')) {
      for (const item of itemsOf(valueOf(owner, names))) this.callBack(callback, [item], names);
      return;
    }
    const before = this.source.invocations.length;
    for (const argument of given) this.visit(argument, names);
    const values = (): unknown[] => given.map((argument) => valueOf(argument, names));
    const helper = owner ? undefined : names.get(name ?? '')?.routine;
    if (helper) this.enter(helper, values(), names);
    else if (nameOf(owner) === 'tools' && name) {
      const maybe = this.branches > 0 || this.mayHaveLeft;
      this.source.invocations.push({ tool: name, input: values()[0], ...(maybe && { maybe }) });
    } else if (owner && /^(?:push|unshift|splice|pop|shift|sort|reverse)$/.test(name ?? ''))
      bind(rootOf(owner), undefined, names);
    else if (!owner && name === 'text') this.print(given, before, names);
    else if (!owner && name === 'exit') this.mayHaveLeft = true;
  }

  /** A function that waits for a tool, or is handed its result, goes on whenever that tool is done. */
  private callBack(routine: Routine, values: unknown[], names: Names): void {
    const before = this.inCallback;
    this.inCallback ||= routine.async || values.length === 0;
    this.enter(routine, values, names);
    this.inCallback = before;
  }

  private enter(routine: Routine, values: unknown[], names: Names): void {
    if (this.entered.includes(routine)) return;
    const inner = new Map(names);
    routine.params.forEach((parameter, position) => bind(parameter, values[position], inner));
    this.entered.push(routine);
    this.visit(routine.body, inner);
    this.entered.pop();
  }
}

/** The invocations whose results an expression names, as written. */
function resultsIn(parts: unknown[], names: Names): number[] {
  return parts.filter(isNode).flatMap((node) => {
    if (node.type === 'Identifier') return names.get(node.name)?.result ?? [];
    return resultsIn(node.type === 'MemberExpression' ? [node.object] : Object.values(node).flat(), names);
  });
}

function valueOf(node: AnyNode | null | undefined, names: Names): unknown {
  switch (node?.type) {
    case 'Literal':
      return node.value;
    case 'Identifier':
      return names.get(node.name)?.value;
    case 'TemplateLiteral':
    case 'TaggedTemplateExpression': {
      const isRaw = node.type === 'TaggedTemplateExpression';
      const { quasis, expressions } = isRaw ? node.quasi : node;
      const parts = quasis.flatMap(({ value, tail }, position) => [
        isRaw ? value.raw : value.cooked,
        tail ? '' : valueOf(expressions[position], names),
      ]);
      return joined(parts);
    }
    case 'BinaryExpression': {
      const sides = [valueOf(node.left, names), valueOf(node.right, names)];
      return node.operator === '+' && sides.some((side) => typeof side === 'string') ? joined(sides) : undefined;
    }
    case 'ArrayExpression':
      return node.elements.flatMap((item) =>
        item?.type === 'SpreadElement' ? itemsOf(valueOf(item.argument, names)) : [valueOf(item, names)],
      );
    case 'ObjectExpression':
      return Object.fromEntries(
        node.properties.flatMap((each) =>
          each.type === 'SpreadElement'
            ? Object.entries(membersOf(valueOf(each.argument, names)))
            : [[keyOf(each.key, each.computed, names), valueOf(each.value, names)]],
        ),
      );
    case 'MemberExpression':
      return membersOf(valueOf(node.object, names))[keyOf(node.property, node.computed, names) ?? ''];
    default:
      return undefined;
  }
}

function bind(pattern: AnyNode | null | undefined, value: unknown, names: Names): void {
  if (pattern?.type === 'Identifier') names.set(pattern.name, { value });
  else if (pattern?.type === 'AssignmentPattern') bind(pattern.left, value, names);
  else if (pattern?.type === 'ArrayPattern')
    pattern.elements.forEach((element, position) => bind(element, membersOf(value)[position], names));
  else if (pattern?.type === 'ObjectPattern') {
    for (const each of pattern.properties)
      if (each.type === 'Property')
        bind(each.value, membersOf(value)[keyOf(each.key, each.computed, names) ?? ''], names);
  }
}

function joined(parts: unknown[]): string | undefined {
  const text = parts.every((part) => typeof part === 'string' || typeof part === 'number') ? parts.join('') : undefined;
  if (text && text.length > MAX_TEXT) throw new RangeError();
  return text;
}

/** A list that is not known stands for one item that is not known. */
function itemsOf(value: unknown): unknown[] {
  if (Array.isArray(value) && value.length > MAX_STEPS) throw new RangeError();
  return Array.isArray(value) ? value : [undefined];
}

function membersOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

function keyOf(key: AnyNode, computed: boolean, names: Names): string | undefined {
  return (computed ? undefined : nameOf(key)) ?? joined([valueOf(key, names)]);
}

function nameOf(node: AnyNode | undefined): string | undefined {
  return node?.type === 'Identifier' ? node.name : undefined;
}

/** The variable whose value changes when this expression is assigned to. */
function rootOf(node: AnyNode): AnyNode {
  return node.type === 'MemberExpression' ? rootOf(node.object) : node;
}

function isNode(value: unknown): value is AnyNode {
  return isFields(value) && typeof value.type === 'string';
}

function isRoutine(node: AnyNode | null | undefined): node is Routine {
  return node != null && 'params' in node;
}
