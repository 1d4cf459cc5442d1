// The first view: how the run ended, and what to do next.
/* exported verdictView */
/* global html, section, note, table, copyable, meter, curvesCard, readCurve, replayCommand, holesLink */
/* global counted, percent, outOf, sum, ratioOf, capitalised */

// Whether more running would help: an answer, and its grounds.
function outlook({strategy, late_points: late, ran_dry: dry, coverage: {code, functional}}) {
  if (!strategy) return ['Does not apply', 'These programs were given, not generated.'];
  const added = `The later half of the run added ${counted(late, 'point')}.`;
  if (dry) return ['Unlikely', `${added} Little is left to find.`];
  if (code.covered + functional.covered === code.total + functional.total) {
    return ['Only for bugs', 'Every point is covered, but coverage does not show every bug.'];
  }
  return late ? ['Likely', `${added} Doubling it should add fewer.`] : ['Too early to say', added];
}

// What the later half of the run added to each sort of coverage, and when it last rose.
function lateRows({curve, summary}) {
  const columns = readCurve(curve);
  const half = columns.get('cycles').filter(cycles => cycles <= summary.cycles / 2).length - 1;
  const row = metric => {
    const {covered, total} = summary.coverage[metric];
    const last = columns.get('programs')[columns.get(metric).indexOf(covered)];
    const late = covered - columns.get(metric)[half];
    return total > 0 && [metric, `last rose at program ${counted(last)}`, `+${counted(late)}`];
  };
  return summary.strategy && half >= 0 ? ['code', 'functional'].map(row).filter(Boolean) : [];
}

function figures(rows) {
  return rows.length > 0 && html('table.kinds', {}, rows.map(([name, ...cells]) =>
    html('tr', {}, html('th', {scope: 'row'}, name), cells.map(cell => html('td', {}, cell)))));
}

function tile(id, label, value, ...rest) {
  return html('div.card.tile', {id}, html('h2', {}, label), html('div.value', {}, value), rest);
}

function coverageTile(name, ratio, parts = []) {
  const label = `${capitalised(name)} coverage`;
  if (!ratio.total) return tile(name, label, 'Not measured', note('The run had no such points.'));
  return tile(name, label, percent(ratio), meter(ratio), note(outOf(ratio), ' points'),
    figures(parts.map(([kind, each]) => [kind, outOf(each), percent(each)])));
}

function tiles(run) {
  const {summary, points} = run;
  const {code, functional, ...kinds} = summary.coverage;
  const [answer, grounds] = outlook(summary);
  const crosses = [...points.byGroup].filter(([, sites]) => sites[0].isBin)
    .map(([name, sites]) => [name, ratioOf(sites)]);
  const weakest = crosses.filter(([, ratio]) => ratio.covered < ratio.total)
    .sort(([, a], [, b]) => a.covered / a.total - b.covered / b.total).slice(0, 3);
  return html('div.tiles', {},
    coverageTile('code', code, Object.entries(kinds).filter(([, ratio]) => ratio.total)),
    coverageTile('functional', functional, weakest),
    tile('outlook', 'Would more running help?', answer, note(grounds), figures(lateRows(run)),
      summary.baseline_points > 0 && note(`The baseline covered ${counted(summary.baseline_points, 'point')}.`)));
}

function headline({summary}) {
  const {findings, instructions} = summary;
  const partly = summary.traced === false ? ', but not every retirement' : '';
  const unit = summary.traced === false ? 'comparison' : 'instruction';
  const checked = `${counted(instructions, unit)} in ${counted(summary.programs, 'program')}${partly}`;
  const waived = sum(summary.waivers, waiver => waiver.count);
  const tone = findings.length ? 'bad' : instructions && summary.complete !== false ? 'good' : 'unknown';
  const open = summary.complete === false ? 'Cut short' : 'Nothing ran';
  const titles = findings.slice(0, 3).map(finding => finding.title).join('; ') + (findings.length > 3 ? '; …' : '');
  return html('div.headline', {class: tone},
    html('h1', {}, {bad: counted(findings.length, 'finding'), good: 'No findings', unknown: open}[tone]),
    html('p', {}, findings.length > 0 && [html('a', {href: '#findings'}, titles), '. '], `Checked ${checked}`,
      waived ? `, with ${counted(waived, 'violation')} waived.` : '.'));
}

function nextSteps(run) {
  const {summary, points, folder} = run;
  const steps = [];
  const step = (lead, text, command) =>
    steps.push(html('li', {}, html('strong', {}, lead), ' ', text, command && copyable(command)));
  const size = groups => sum(groups, group => group.points.length);
  const open = points.holes.filter(group => !group.reason);
  const explained = points.holes.filter(group => group.reason);
  if (summary.findings.length) {
    const [first] = summary.findings;
    step('Debug the first finding.', ['This runs ', html('a', {href: '#findings'}, first.title), ' again:'],
      replayCommand(run, first));
  }
  if (summary.strategy && !summary.ran_dry) {
    step('Run longer.', 'With --from, a run goes on from here until little is left to find.',
      run.target && `rvscout run ${run.target} --from ${folder.word}`);
  }
  if (open.length) {
    step(`Look at ${counted(size(open), 'hole')} with no known reason.`,
      ['The largest group is ', holesLink(points, open[0]), '.']);
  }
  if (explained.length) {
    step(`Review ${counted(size(explained), 'hole')} with a likely reason,`,
      ['such as ', holesLink(points, explained[0]), '. Waive them, or change the target.']);
  }
  if (summary.strategy && summary.ran_dry) {
    step('Keep the coverage', 'as a few short programs for your regression:', `rvscout suite ${folder.word}`);
  }
  return steps.length > 0 && section('What next', html('ol.steps', {}, steps));
}

function limitsCard({summary: {waivers, exclusions}, limits}) {
  const use = waiver => (!waiver.generated ? 'not generated' : waiver.count ? counted(waiver.count, 'time') : 'unused');
  return section('Not stimulated, measured or checked',
    limits.length + waivers.length + exclusions.length === 0 && note('Nothing was left out, waived or taken on trust.'),
    limits.length > 0 && html('ul.limits', {}, limits.map(text => html('li', {}, capitalised(text)))),
    exclusions.length > 0 && table(['Left out of coverage', 'Reason', '#Points', '#Hit'], exclusions.map(each =>
      [html('span.clamped', {}, each.what), each.reason, counted(each.points), counted(each.hit)])),
    waivers.length > 0 && table(['Waiver', 'Reason', '#Used'],
      waivers.map(each => [each.name, each.reason, use(each)])));
}

function verdictView(run, runs) {
  const curves = curvesCard(runs);
  const own = [headline(run), tiles(run), nextSteps(run)];
  if (runs.length === 1) return [own, curves, limitsCard(run)];
  return [curves, note(`The rest of this report is about ${run.folder.name}.`), own, limitsCard(run)];
}
