// Line charts.
/* exported lineChart, legend */
/* global html, svg, fill, brief */

const MARGIN = {left: 46, right: 16, top: 10, bottom: 38};

// Round values from at most `low` to at least `high`.
function roundTicks(low, high) {
  const rough = (high - low) / 5 || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough * 0.999);
  const first = Math.floor(low / step + 1e-9);
  const count = Math.max(Math.ceil(high / step - 1e-9) - first, 1);
  return Array.from({length: count + 1}, (_, i) => (first + i) * step);
}

function linearScale(low, high, from, to) {
  return {place: value => from + (to - from) * (value - low) / (high - low || 1)};
}

function xScale(values, log, from, to) {
  const high = values.reduce((a, b) => Math.max(a, b), 0);
  if (!log || high === 0) {
    return {...linearScale(0, high, from, to), ticks: roundTicks(0, high).filter(tick => tick <= high)};
  }
  const low = Math.floor(Math.log10(values.reduce((a, b) => (b > 0 ? Math.min(a, b) : a), high)));
  const {place} = linearScale(low, Math.log10(high), from, to);
  const ticks = Array.from({length: Math.floor(Math.log10(high)) - low + 1}, (_, i) => 10 ** (low + i));
  return {place: value => place(Math.max(Math.log10(value), low)), ticks};
}

// It has at most two vertices for each unit of width, however long the series.
function linePath({xs, ys}, x, y, stepped) {
  const columns = new Map();
  const column = (value, i) => (i === 0 ? x.place(value) : Math.ceil(2 * x.place(value)) / 2);
  xs.forEach((value, i) => ys[i] !== null && columns.set(column(value, i), y.place(ys[i])));
  return [...columns].map(([left, top], i) => {
    if (i === 0) return `M${left} ${top.toFixed(1)}h0`;
    return stepped ? `H${left}V${top.toFixed(1)}` : `L${left} ${top.toFixed(1)}`;
  }).join('');
}

function seriesClass(index) {
  return `series${index % 8}${index >= 8 ? ' dashed' : ''}`;
}

function swatch(index) {
  return html('span.swatch', {class: seriesClass(index)});
}

function legend(name, index) {
  return html('span.legend', {}, swatch(index), name);
}

// Each of `series` has `xs`, which rise, and `ys`, which may be null. `span` fixes the vertical range.
function lineChart({title, series, xTitle, format, log = false, stepped = false, span}) {
  const [width, height] = window.innerWidth < 600 ? [340, 220] : [540, 220];
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
  const values = span || series.flatMap(each => each.ys).filter(value => value !== null);
  const yTicks = roundTicks(values.reduce((a, b) => Math.min(a, b), values[0] || 0),
    values.reduce((a, b) => Math.max(a, b), values[0] || 0));
  const x = xScale(series.flatMap(each => each.xs), log, left, right);
  const y = linearScale(yTicks[0], yTicks[yTicks.length - 1], bottom, top);

  const cursor = svg('path', {class: 'cursor'});
  const readout = html('span.readout');
  const pointermove = event => {
    const box = plot.getBoundingClientRect();
    const at = Math.min(Math.max((event.clientX - box.left) * width / box.width, left), right);
    cursor.setAttribute('d', `M${at} ${top}V${bottom}`);
    fill(readout, series.map(({xs, ys}, index) => {
      const i = xs.filter(value => x.place(value) <= at + 0.5).length - 1;
      return i >= 0 && ys[i] !== null && legend(`${format(ys[i])} at ${brief(xs[i])}`, index);
    }));
  };
  const pointerleave = () => {
    cursor.removeAttribute('d');
    fill(readout);
  };
  const plot = svg('svg',
    {viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': `${title}, by ${xTitle}`, pointermove, pointerleave},
    yTicks.map(tick => [
      svg('path', {class: 'grid', d: `M${left} ${y.place(tick)}H${right}`}),
      svg('text', {x: left - 6, y: y.place(tick) + 4, 'text-anchor': 'end'}, format(tick))]),
    x.ticks.map(tick => svg('text', {x: x.place(tick), y: bottom + 16, 'text-anchor': 'middle'}, brief(tick))),
    svg('text', {x: (left + right) / 2, y: height - 4, 'text-anchor': 'middle'}, xTitle),
    series.map((each, i) => svg('path', {class: `line ${seriesClass(i)}`, d: linePath(each, x, y, stepped)})),
    cursor);
  return html('figure.chart', {}, html('figcaption', {}, html('strong', {}, title), readout), plot);
}
