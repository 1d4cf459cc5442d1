// Functional coverage: heat maps of each cross, laid out by the words of its bins' names.
/* exported functionalView */
/* global html, fill, section, note, inBatches, heatMap, shade, moveByArrows, pointDetails, pointClass, sourceLink */
/* global SATURATED, counted, percent, outOf, sum, ratioOf, groupBy */

const WIDEST = 60;  // columns of one map
const VALUES = ['0', '1', '-1', 'min', 'max', 'positive', 'negative'];

// From the words after a cross's name, each gives a bin's map, row and column.
const byMode = ([cause, mode, kind]) => [`${mode} mode`, cause, kind];
const byFirstWord = ([first, ...rest]) => ['', rest.join(' '), first];
const LAYOUTS = new Map(Object.entries({
  operands: ([op, first = '=0', second = '=0']) => [op, first.split('=')[1], second.split('=')[1]],
  hazard: ([kind, distance, producer, , consumer]) => [`${kind}, ${distance.replace('=', ' ')}`, producer, consumer],
  trap: byMode,
  interrupt: byMode,
  halt: byMode,
  pmp: words => [words[0], words.slice(-3, -1).join(' '), words.slice(1, -3).join(' ')],
}));
const AXES = new Map(Object.entries({
  operands: `Rows are the first operand and columns the second, each as ${VALUES.join(', ')}.`,
  hazard: 'Rows are the producer, and columns the consumer.',
  interrupt: 'Columns are the class of the instruction that was displaced.',
}));

function binCell(points, point, select) {
  const level = Math.log(Math.max(points.count[point], 1)) / Math.log(SATURATED);
  const state = pointClass(points, point);
  return html('td', {
    class: state === 'covered' ? shade(level) : state, tabindex: -1, focus: event => select(point, event),
    title: `${points.name(point)}: ${state === 'covered' ? counted(points.count[point]) : state}`,
  });
}

function crossCard(points, name, sites, select) {
  const bins = sites.flatMap(site => points.of(site)).map(point => {
    const [map, row, column] = (LAYOUTS.get(name) || byFirstWord)(points.name(point).split(' ').slice(1));
    return {point, map, row, column};
  });
  const tiny = name === 'operands';
  const groups = [...groupBy(bins, bin => bin.map)];
  if (tiny) groups.sort(([, a], [, b]) => b.length - a.length);
  const maps = groups.flatMap(([caption, some]) => {
    const cells = new Map(some.map(bin => [`${bin.row}\n${bin.column}`, bin.point]));
    const names = axis => (tiny && some.length > 1 ? VALUES : [...new Set(some.map(bin => bin[axis]))]);
    const cellAt = (row, column) =>
      cells.has(`${row}\n${column}`) && binCell(points, cells.get(`${row}\n${column}`), select);
    return [...groupBy(names('column').entries(), ([i]) => Math.floor(i / WIDEST)).values()].map(part =>
      heatMap({caption, rows: names('row'), columns: part.map(([, column]) => column), cellAt, labelled: !tiny}));
  });
  const ratio = ratioOf(sites);
  const isWide = sum(maps, map => map.rows[0].cells.length) > 32;
  return html('section.card', {class: isWide ? 'wide' : ''},
    html('h2', {}, name, html('span.aside', {}, `${percent(ratio)} · ${outOf(ratio)}`)),
    AXES.has(name) && note(AXES.get(name)), moveByArrows(html('div.maps', {}, maps)));
}

function coverCard(points, sites, select) {
  const row = point => html('div.hole', {},
    html('div.what', {}, html('button.point', {class: pointClass(points, point), click: event => select(point, event)},
      points.name(point))),
    html('div.where', {}, sourceLink(points.siteOf[point])));
  return section("The RTL's own cover points", inBatches(sites.flatMap(site => points.of(site)), row));
}

function heatKey() {
  const entry = (style, text) => html('span.legend', {}, html('span.cell', {class: style}), text);
  const counts = [0, 1, 2, 3, 4].map(step => Math.ceil(SATURATED ** (step / 5)));
  return html('div.controls', {}, entry('missed', 'hole'), entry('left-out', 'left out'),
    counts.map((count, step) => entry(`heat${step}`, `${count}+`)),
    note('packets hit the bin. Choose one, or move with the arrow keys, for a program that hits it.'));
}

function functionalView(run) {
  const {points} = run;
  const details = html('div.card.details.docked', {'aria-live': 'polite'});
  const close = html('button.close', {click: () => details.remove()}, 'Close');
  // It follows the chosen map, so that the Tab key comes to it next.
  const select = (point, {target}) => target.closest('section').append(fill(details, pointDetails(run, point), close));
  const sites = points.sites.filter(site => site.kind === 'functional');
  const holesIn = some => ratioOf(some).total - ratioOf(some).covered;
  const covers = sites.filter(site => !site.isBin);
  const crosses = [...groupBy(sites.filter(site => site.isBin), site => site.group)]
    .sort(([, a], [, b]) => holesIn(b) - holesIn(a));
  return [heatKey(), html('div.crosses', {}, crosses.map(([name, some]) => crossCard(points, name, some, select))),
    covers.length > 0 && coverCard(points, covers, select)];
}
