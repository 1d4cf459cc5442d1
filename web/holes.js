// The holes, in the groups and the order that src/coverage/holes/holes.cpp gives them.
/* exported holesView, holesLink */
/* global html, fill, section, note, disclosure, inBatches, copyable, expander, meter */
/* global counted, sum, groupBy, ranges, waiverLine, sourceLink */

function holesLink(points, group) {
  return html('a', {href: `#holes/${points.holes.indexOf(group)}`}, group.title);
}

// The holes of one site.
function holeRow(points, site, missed, showsInstance) {
  const parts = ranges(missed.map(point => points.tailOf(point))).filter(Boolean);
  const shown = parts.slice(0, 12).join(', ') + (parts.length > 12 ? `, and ${parts.length - 12} more` : '');
  const row = html('div.hole', {},
    html('div.what', {}, html('code', {}, site.label), ' ', html('code.tails', {}, shown)),
    html('div.where', {}, sourceLink(site), showsInstance && !site.isBin && html('div', {}, site.group)),
    html('span.number', {}, `${counted(missed.length)} of ${counted(site.total)}`),
    expander('button', 'Waive', () => node, () => copyable(waiverLine(points, missed), 'waiver')));
  const node = html('div', {}, row);
  return node;
}

function groupDetails(points, group, largest, open) {
  const sites = () => [...groupBy(group.points, point => points.siteOf[point])]
    .sort(([a], [b]) => (a.file === b.file ? a.line - b.line : a.file.localeCompare(b.file)));
  const {kind} = points.siteOf[group.points[0]];
  const signals = !group.reason && kind === 'toggle' && ` of ${counted(group.size, 'signal')}`;
  const summary = [
    html('span.title', {}, group.reason || group.title),
    html('span.number', {}, counted(group.points.length, 'point'), signals),
    meter({covered: group.size, total: largest})];
  const node = disclosure(summary, () => [
    inBatches(sites(), ([site, missed]) => holeRow(points, site, missed, Boolean(group.reason)), 15),
    disclosure('A waiver for the whole group', () => copyable(waiverLine(points, group.points), 'waiver'),
      group.points.length <= 1000)], open);
  node.className = open ? 'group wanted' : 'group';
  return node;
}

function narrowed(points, group, fits) {
  const kept = group.points.filter(fits);
  const units = kept.map(point =>
    (!group.reason && points.siteOf[point].kind === 'toggle' ? points.siteOf[point] : point));
  return {...group, points: kept, size: new Set(units).size};
}

function waiverHelp() {
  return disclosure('Where to paste a waiver', () => [
    note('Add the line to this list in your target file, and give your own reason. For a built-in target, ',
      'start a file with ', html('code', {}, 'extends = "NAME"'), '. The points are then left out of the next run.'),
    html('pre.listing', {}, '[coverage]\nexclude = [\n  { points = "…", reason = "…" },\n]')]);
}

// `wanted` is the number of a group to open, or 'all'.
function holesView({points}, runs, wanted) {
  if (!points.holes.length) return section('No holes', note('Every point that the run counts is covered.'));
  const list = (title, about, groups) => {
    const largest = groups.reduce((most, group) => Math.max(most, group.size), 0);
    const isOpen = group => wanted === 'all' || group === points.holes[wanted];
    return groups.length > 0 && section(`${counted(sum(groups, group => group.points.length), 'hole')} ${title}`,
      note(about), inBatches(groups, group => groupDetails(points, group, largest, isOpen(group)),
        wanted === 'all' ? groups.length : Math.max(12, groups.findIndex(isOpen) + 1)));
  };
  const lists = html('div');
  const draw = text => {
    const fits = point => `${points.siteOf[point].file} ${points.name(point)}`.toLowerCase().includes(text);
    const groups = !text ? points.holes : points.holes.map(group => narrowed(points, group, fits))
      .filter(group => group.points.length);
    fill(lists, groups.length === 0 && note('No hole has that in its name or file.'),
      list('with no known reason', 'The largest groups come first. A signal counts once, however wide it is.',
        groups.filter(group => !group.reason)),
      list('with a likely reason', 'More running is unlikely to close these. Check each reason before you waive it.',
        groups.filter(group => group.reason)));
  };
  draw('');
  const input = event => draw(event.target.value.trim().toLowerCase());
  return [html('div.controls', {},
    html('input', {type: 'search', placeholder: 'Filter by name or file', 'aria-label': 'Filter the holes', input}),
    waiverHelp()), lists];
}
