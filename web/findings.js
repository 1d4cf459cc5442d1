// Each finding, with its difference and its short program.
/* exported findingsView, replayCommand */
/* global html, section, note, copyable, inBatches, counted */

function replayCommand(run, finding) {
  const waves = run.summary.simulator.startsWith('Verilator ') ? ' --waves' : '';
  return `rvscout replay ${run.folder.word}/${finding.dir}${waves}`;
}

function listing(text) {
  const mark = line => {
    if (/^\s+expected\s/.test(line)) return 'expected';
    return /^\s+core\s|^> /.test(line) ? 'actual' : '';
  };
  return html('pre.listing', {tabindex: 0},
    text.trimEnd().split('\n').map(line => html('span', {class: mark(line)}, `${line}\n`)));
}

// `text` is that of finding.txt: a title, the cycle, the difference, and perhaps the program.
function findingCard(run, finding, text, index) {
  const [, when = '', rest = text] = /^.*\n(In cycle .*)\n\n([^]*)$/.exec(text) || [];
  const [difference, program] = rest.split(/\nThe program, without its start, handlers and end:\n/);
  return html('section.card.finding', {},
    html('h2', {}, html('span.badge.bad', {}, finding.kind), ` ${index + 1}. ${finding.title}`),
    note(`Met by ${counted(finding.count, 'program')}, first ${counted(finding.first_cycle, 'cycle')} into the run. `,
      finding.instructions > 0 && `Its program has ${counted(finding.instructions, 'instruction')}. `, when),
    html('div.columns', {},
      difference && html('div', {}, html('h3', {}, 'The difference'), listing(difference)),
      program && html('div', {}, html('h3', {}, 'The program, without its start, handlers and end'), listing(program))),
    copyable(replayCommand(run, finding)));
}

function findingsView(run) {
  const {findings, instructions} = run.summary;
  if (!findings.length) {
    return section('No findings',
      note(`The core agreed with the reference model on ${counted(instructions, 'instruction')}. `,
        'The ', html('a', {href: '#verdict'}, 'verdict'), ' lists what was waived or not checked.'));
  }
  return inBatches(findings, (finding, i) => findingCard(run, finding, run.findings[i], i));
}
