// Heat maps: tables of shaded cells.
/* exported heatMap, shade, moveByArrows */
/* global html */

// For a level from 0 to 1.
function shade(level) {
  return `heat${Math.min(Math.floor(5 * level), 4)}`;
}

// `cellAt(row, column)` gives a `td`, or nothing where the map has no cell.
function heatMap({caption, rows, columns, cellAt, labelled = true}) {
  const head = html('tr', {}, html('td'), columns.map(name => html('th', {scope: 'col'}, html('span', {}, name))));
  return html('table.heat', {class: labelled ? '' : 'tiny'}, caption && html('caption', {}, caption), labelled && head,
    rows.map(row => html('tr', {}, labelled && html('th', {scope: 'row'}, row),
      columns.map(column => cellAt(row, column) || html('td')))));
}

// Makes the cells that have a tabindex one stop for the Tab key. Left and right go through all of
// them, and up and down through a column.
function moveByArrows(node) {
  const cells = [...node.querySelectorAll('td[tabindex]')];
  let current = cells[0];
  current.tabIndex = 0;
  node.addEventListener('focusin', ({target}) => {
    if (!cells.includes(target)) return;
    current.tabIndex = -1;
    current = target;
    current.tabIndex = 0;
  });
  node.addEventListener('keydown', event => {
    const step = {ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1}[event.key];
    if (!step || event.target !== current) return;
    const line = /Up|Down/.test(event.key) ? cells.filter(cell => cell.cellIndex === current.cellIndex) : cells;
    (line[line.indexOf(current) + step] || current).focus();
    event.preventDefault();
  });
  return node;
}
