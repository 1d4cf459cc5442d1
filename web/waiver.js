// Lines for `coverage.exclude` in a target file.
/* exported waiverLine */
/* global groupBy */

// JSON's escapes are TOML's too, apart from DEL.
function tomlText(text) {
  return JSON.stringify(text).replace(/\x7f/g, '\\u007f');
}

// The starts of the names that a pattern must not match: those of the counted points other than `holes`,
// up to each place where a tail may begin.
function sparedPrefixes(points, holes) {
  const prefixes = new Set();
  for (const group of new Set([...holes].map(point => points.siteOf[point].group))) {
    for (const point of points.byGroup.get(group).flatMap(site => points.of(site))) {
      if (holes.has(point) || points.isLeftOut(point)) continue;
      const name = points.name(point);
      for (const {index} of name.matchAll(/[[ :]/g)) prefixes.add(name.slice(0, index + 1));
    }
  }
  return prefixes;
}

// One pattern stands for a site's holes where it would take in nothing else.
function sitePatterns(points, site, missed, spared) {
  const start = points.tailOf(missed[0]).charAt(0);
  const prefix = site.stem + start;
  const names = missed.map(point => points.name(point));
  const isWhole = missed.length > 1 && start && !spared.has(prefix) && names.every(name => name.startsWith(prefix));
  return isWhole ? [`${prefix}*`] : names;
}

// Leaves out these holes, and no other point.
function waiverLine(points, missed) {
  const spared = missed.length > 1 ? sparedPrefixes(points, new Set(missed)) : new Set();
  const patterns = [...groupBy(missed, point => points.siteOf[point])]
    .flatMap(([site, some]) => sitePatterns(points, site, some, spared))
    // A target file cannot hold the bytes that were not UTF-8.
    .map(pattern => tomlText(pattern.replace(/\ufffd+/g, '*')));
  const list = patterns.length === 1 ? patterns[0] : `[${patterns.join(', ')}]`;
  return `{ points = ${list}, reason = ${tomlText(points.reason(missed[0]) || 'Not reachable')} },`;
}
