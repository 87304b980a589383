import type { VNode } from 'preact';
import { startPage, type PageProps } from '../shared/page';
import { EvidenceList, LessonLink, Prose } from '../shared/parts';
import type { Report, ReportSection } from './protocol';
import './report.css';

function ReportPage({ state }: PageProps<Report, never>): VNode {
  return (
    <>
      <h1>
        <Prose text={state.title} />
      </h1>
      <p class="muted">
        <Prose text={state.intro} />
      </p>
      {state.sections.map((section) => (
        <Section section={section} />
      ))}
    </>
  );
}

function Section({ section }: { section: ReportSection }): VNode {
  return (
    <section>
      <h2>
        <Prose text={section.title} />
      </h2>
      {section.text && (
        <p>
          <Prose text={section.text} />
        </p>
      )}
      {section.rows && (
        <table>
          {section.rows.map(([name, value]) => (
            <tr>
              <th scope="row">{name}</th>
              <td>{value}</td>
            </tr>
          ))}
        </table>
      )}
      {section.lessons && (
        <ul>
          {section.lessons.map(({ id, title }) => (
            <li>
              <LessonLink lessonId={id}>
                <Prose text={title} />
              </LessonLink>
            </li>
          ))}
        </ul>
      )}
      {section.evidence && <EvidenceList evidence={section.evidence} shown={section.evidenceShown} />}
    </section>
  );
}

startPage(ReportPage);
