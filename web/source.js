// An instance's source, with each line's points beside it.
/* exported sourceView, sourceLink */
/* global html, fill, section, note, choice, expander, inBatches, instanceTree, treeList, pointDetails, pointClass */
/* global counted, outOf, ratioOf, groupBy */

const LINES_AT_ONCE = 1500;
const CONTEXT = 2;

function sourceLink(site) {
  const place = site.file.slice(site.file.lastIndexOf('/') + 1) + (site.line ? `:${site.line}` : '');
  const href = ['#source', ...[site.instance, site.file, site.line].map(encodeURIComponent)].join('/');
  return site.file && html('a', {href, title: site.file}, place);
}

// A button for each point, and the details of the one that was chosen: at first a hole, if there is one.
function pointsPanel(run, sites) {
  const {points} = run;
  const all = sites.flatMap(site => points.of(site));
  const first = all.find(point => points.isHole(point));
  const details = html('div.details', {'aria-live': 'polite'}, pointDetails(run, first === undefined ? all[0] : first));
  const button = point => html('button.point',
    {class: pointClass(points, point), click: () => fill(details, pointDetails(run, point))},
    points.siteOf[point].label.split(' @ ')[0] + points.tailOf(point));
  return html('div.panel', {}, all.length > 1 && inBatches(all, button, 64), details);
}

function sourceLine(run, {number, text, sites, unrun, open}) {
  const row = (style, mark) => html('div.row', {class: style}, mark, html('span.line-number', {}, number || ''),
    html('code', {}, text));
  if (!sites) return row(unrun ? 'unrun' : '', html('span.mark'));
  const {covered, total} = ratioOf(sites);
  const mark = expander('button.mark', total ? `${covered}/${total}` : 'left out', () => line,
    () => pointsPanel(run, sites));
  const style = !total ? 'left-out' : covered === total ? 'covered' : covered ? 'partial' : 'missed';
  const line = html('div', {class: open ? 'wanted' : ''}, row(style, mark));
  if (open) mark.click();
  return line;
}

// The numbers of the lines to show. A file may hold other modules too, so it is cut to the instance's points.
function shownLines(byLine, length, onlyHoles) {
  const hasHole = line => byLine.get(line).some(site => site.covered < site.total);
  const marked = [...byLine.keys()].filter(line => !onlyHoles || hasHole(line)).sort((a, b) => a - b);
  const reach = onlyHoles ? CONTEXT : 40;
  const shown = [];
  for (const line of marked) {
    const from = Math.max(line - reach, 1, shown.length ? shown[shown.length - 1] + 1 : 0);
    if (line === 0) shown.push(0);
    for (let each = from; line && each <= Math.min(line + reach, length); ++each) shown.push(each);
    if (line > length) shown.push(line);
  }
  return shown;
}

function annotated(run, file, sites, onlyHoles, wanted) {
  const source = Object.prototype.hasOwnProperty.call(run.sources, file) ? run.sources[file] : '';
  const lines = source ? source.replace(/^\ufeff/, '').split(/\r?\n/) : [];
  const byLine = groupBy(sites, site => site.line);
  const unrun = new Set(sites.flatMap(site => site.unrun));
  const numbers = shownLines(byLine, lines.length, onlyHoles);
  const textOf = line => (line > 0 && line <= lines.length ? lines[line - 1] :
    byLine.get(line).slice(0, 8).map(site => site.label).join(', '));
  const body = html('div.source');
  const draw = from => {
    const to = from + LINES_AT_ONCE;
    const turn = (label, start) => html('button.more', {click: () => draw(start).scrollIntoView()}, label);
    return fill(body, from > 0 && turn('Earlier lines', from - LINES_AT_ONCE),
      numbers.slice(from, to).map((line, i) => [
        i > 0 && lines.length > 0 && numbers[from + i - 1] < line - 1 && html('div.gap'),
        sourceLine(run,
          {number: line, text: textOf(line), sites: byLine.get(line), unrun: unrun.has(line), open: line === wanted})]),
      to < numbers.length && turn('Later lines', to));
  };
  draw(LINES_AT_ONCE * Math.floor(Math.max(numbers.indexOf(wanted), 0) / LINES_AT_ONCE));
  return numbers.length > 0 &&
    [html('h3', {}, file || 'Points with no file', file && !source && ' (the report does not hold its text)'), body];
}

function instanceCard(run, node, file, line) {
  const files = html('div');
  const draw = onlyHoles => {
    fill(files, [...groupBy(node.sites, site => site.file)]
      .map(([name, sites]) => annotated(run, name, sites, onlyHoles, name === file ? line : -1)));
    if (!files.firstChild) fill(files, note('This instance has no holes of its own.'));
  };
  draw(false);
  const kinds = [...groupBy(node.sites, site => site.kind)].map(([kind, sites]) => [kind, ratioOf(sites)])
    .filter(([, ratio]) => ratio.total).map(([kind, ratio]) => `${kind} ${outOf(ratio)}`);
  const {covered, total} = ratioOf(node.sites);
  return section(node.path || 'Points with no instance',
    note([node.sites[0].module, ...kinds, counted(total - covered, 'hole')].filter(Boolean).join(' · ')),
    html('div.controls', {}, choice('Lines', ['all lines', 'only holes'], name => draw(name === 'only holes')),
      note("Choose a line's count for its points, each with a waiver or a program that hits it.")), files);
}

function sourceView(run, runs, path, file, line) {
  run.tree = run.tree || instanceTree(run.points);
  const nodes = [...run.tree.values()].filter(node => node.sites.length);
  if (!nodes.length) return section('No code coverage', note('The simulator reported no points in the RTL.'));
  const chosen = nodes.find(node => node.path === path) || nodes.find(node => node.total) || nodes[0];
  return html('div.split', {}, treeList(run.tree, chosen), instanceCard(run, chosen, file, Number(line)));
}
