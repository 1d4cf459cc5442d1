// A run's points, from the columns that src/report/html/data.cpp writes. A point is known by its number.
/* exported Points, ratioOf, ranges */
/* global groupBy, sum */

const COVERED = -1;
const LEFT_OUT = -2;

class Points {
  constructor({points, holes}) {
    Object.assign(this, points);
    this.siteOf = [];
    this.holes = holes.map(group => ({...group, points: []}));
    this.sites = points.sites.map(row => this.readSite(row));
    for (const [site, lines] of points.unrun) this.sites[site].unrun = lines;
    this.byGroup = groupBy(this.sites, site => site.group);
    for (const site of this.sites) site.instance = this.instanceOf(site);
  }

  // Verilator puts a cover statement in a scope of its own name.
  instanceOf({kind, group, label}) {
    const dot = group.lastIndexOf('.');
    const isScope = kind === 'functional' && dot > 0 && label.split(' ')[0] === group.slice(dot + 1);
    return isScope ? group.slice(0, dot) : group;
  }

  readSite([kind, group, module, file, line, head, label, size]) {
    const text = this.texts;
    const site = {
      kind: text[kind], group: text[group], module: text[module], file: text[file], line,
      label: text[label], stem: text[head] + text[label],
      isBin: text[kind] === 'functional' && !text[file] && text[head] === `${text[group]} `,
      unrun: [], first: this.siteOf.length, size, covered: 0, total: 0,
    };
    for (let point = site.first; point < site.first + size; ++point) {
      this.siteOf.push(site);
      if (!this.isLeftOut(point)) ++site.total;
      if (this.isCovered(point)) ++site.covered;
      if (this.isHole(point)) this.holes[this.state[point]].points.push(point);
    }
    return site;
  }

  of(site) { return Array.from({length: site.size}, (_, i) => site.first + i); }
  isCovered(point) { return this.state[point] === COVERED; }
  isLeftOut(point) { return this.state[point] === LEFT_OUT; }
  isHole(point) { return this.state[point] >= 0; }
  tailOf(point) { return this.texts[this.tail[point]]; }
  name(point) { return this.siteOf[point].stem + this.tailOf(point); }
  reason(point) { return this.isHole(point) ? this.holes[this.state[point]].reason : ''; }
}

function ratioOf(sites) {
  return {covered: sum(sites, site => site.covered), total: sum(sites, site => site.total)};
}

// The tails of points, with runs of bits joined: [0], [1] and [2] become [2:0].
function ranges(tails) {
  const runs = [];
  const open = new Map();
  for (const tail of tails) {
    const [, before = tail, bit, after] = /^(.*\[)(\d+)(\].*)$/.exec(tail) || [];
    const last = open.get(before + after);
    if (last && last.high + 1 === Number(bit)) {
      ++last.high;
    } else {
      runs.push({before, after, low: Number(bit), high: Number(bit)});
      open.set(before + after, runs[runs.length - 1]);
    }
  }
  return runs.map(({before, after, low, high}) =>
    (after ? before + (low === high ? low : `${high}:${low}`) + after : before).trim());
}
