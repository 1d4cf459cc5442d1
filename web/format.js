// Numbers as the page writes them.
/* exported counted, percent, outOf, brief, duration, sum, groupBy, capitalised */

const WHOLE = new Intl.NumberFormat('en-US');
const BRIEF = new Intl.NumberFormat('en-US', {notation: 'compact', maximumSignificantDigits: 3});

// As in "1,024 cycles".
function counted(count, noun) {
  return WHOLE.format(count) + (noun ? ` ${noun}${count === 1 ? '' : 's'}` : '');
}

// Rounded down, so that 100% means all.
function percent({covered, total}) {
  return total ? `${(Math.floor(1000 * covered / total) / 10).toFixed(1)}%` : '–';
}

function outOf({covered, total}) {
  return `${counted(covered)} of ${counted(total)}`;
}

// As in "1.25M".
function brief(number) {
  return BRIEF.format(number);
}

function duration(seconds) {
  if (seconds < 120) return `${seconds.toFixed(1)} s`;
  return seconds < 7200 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function sum(items, amount) {
  return items.reduce((total, item) => total + amount(item), 0);
}

// A map of lists, in the order of first appearance.
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
