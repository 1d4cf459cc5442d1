// Building elements. Strings become text nodes, so nothing from a run is ever read as markup.
/* exported html, svg, fill, section, note, table, disclosure, choice, expander, inBatches, copyable, meter */
/* global counted */

function fill(node, ...children) {
  node.textContent = '';
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child);
  }
  return node;
}

// A function is a listener for the event of its name. Other values are attributes, unless false or undefined.
function configured(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else if (name === 'class') value.split(' ').filter(Boolean).forEach(each => node.classList.add(each));
    else if (value !== false && value !== undefined) node.setAttribute(name, value);
  }
  return node;
}

// `tag` may have classes, as in 'p.note'.
function html(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split('.');
  const node = document.createElement(name);
  if (classes.length) node.className = classes.join(' ');
  return fill(configured(node, attributes), children);
}

function svg(name, attributes, ...children) {
  return fill(configured(document.createElementNS('http://www.w3.org/2000/svg', name), attributes), children);
}

function section(title, ...children) {
  return html('section.card', {}, html('h2', {}, title), children);
}

function note(...children) {
  return html('p.note', {}, children);
}

// A heading that starts with '#' is over a column of numbers.
function table(headings, rows) {
  const style = column => ({class: headings[column].startsWith('#') ? 'number' : ''});
  const head = headings.map((text, i) => html('th', {scope: 'col', ...style(i)}, text.replace(/^#/, '')));
  const body = rows.map(row => html('tr', {}, row.map((cell, i) => html('td', style(i), cell))));
  return html('div.scrolls', {}, html('table.plain', {}, html('thead', {}, html('tr', {}, head)),
    html('tbody', {}, body)));
}

// Its contents are made when it is first opened.
function disclosure(summary, contents, open = false) {
  const node = html('details', {open}, html('summary', {}, summary));
  const show = () => node.childNodes.length === 1 && node.append(html('div.disclosed', {}, contents()));
  node.addEventListener('toggle', show);
  if (open) show();
  return node;
}

// A button that adds some contents to the end of an element, and takes them away again.
function expander(tag, label, parent, contents) {
  let shown = null;
  const click = () => {
    if (shown) shown.remove();
    shown = shown ? null : parent().appendChild(contents());
    button.setAttribute('aria-expanded', Boolean(shown));
  };
  const button = html(tag, {click, 'aria-expanded': 'false'}, label);
  return button;
}

// Buttons of which one is pressed, at first the first.
function choice(label, names, choose) {
  const press = name => {
    buttons.forEach((button, i) => button.setAttribute('aria-pressed', names[i] === name));
    choose(name);
  };
  const buttons = names.map((name, i) =>
    html('button', {'aria-pressed': `${i === 0}`, click: () => press(name)}, name));
  return html('div.choice', {role: 'group', 'aria-label': label}, buttons);
}

// Draws the first few items, and more on request, so that a list of any length opens at once.
function inBatches(items, draw, batch = 30) {
  let shown = 0;
  const more = html('button.more', {click: () => extend()});
  const list = html('div', {}, more);
  const extend = () => {
    more.before(...items.slice(shown, shown + batch).map((item, i) => draw(item, shown + i)));
    shown += batch;
    batch *= 2;
    more.textContent = `Show more (${counted(items.length - shown)} left)`;
    if (shown >= items.length) more.remove();
  };
  extend();
  return list;
}

// A page from a plain HTTP server may not write to the clipboard, so the text is selected too.
function copyable(text, kind = 'command') {
  const code = html('code', {class: kind}, text);
  const click = async () => {
    getSelection().selectAllChildren(code);
    button.textContent = 'Selected';
    setTimeout(() => (button.textContent = 'Copy'), 1500);
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(text);
    button.textContent = 'Copied';
  };
  const button = html('button', {click, 'aria-live': 'polite'}, 'Copy');
  return html('div.copyable', {}, code, button);
}

function meter({covered, total}) {
  return html('span.meter', {'aria-hidden': 'true'}, html('span', {style: `width:${100 * covered / (total || 1)}%`}));
}
