// The tree of instances, with the code coverage at and below each.
/* exported instanceTree, treeList */
/* global html, inBatches, meter, percent, outOf, ratioOf, groupBy */

// Returns the nodes by their paths. The root's is empty, and it holds the points that have no instance.
function instanceTree(points) {
  const nodes = new Map();
  const nodeAt = path => {
    if (!nodes.has(path)) {
      const dot = path.lastIndexOf('.');
      const parent = path ? nodeAt(path.slice(0, Math.max(dot, 0))) : null;
      nodes.set(path, {path, name: path.slice(dot + 1), parent, children: [], sites: [], covered: 0, total: 0});
      if (parent) parent.children.push(nodes.get(path));
    }
    return nodes.get(path);
  };
  for (const [path, sites] of groupBy(points.sites.filter(site => !site.isBin), site => site.instance)) {
    const {covered, total} = ratioOf(sites.filter(site => site.kind !== 'functional'));
    nodeAt(path).sites = sites;
    for (let node = nodeAt(path); node; node = node.parent) {
      node.covered += covered;
      node.total += total;
    }
  }
  return nodes;
}

// A generate block has no points of its own, so its instances are listed in its place.
function shownChildren(node, prefix = '') {
  return node.children.flatMap(child =>
    (child.sites.length ? [[prefix + child.name, child]] : shownChildren(child, `${prefix}${child.name}.`)));
}

function isWithin(node, other) {
  return `${node.path}.`.startsWith(`${other.path}.`);
}

function treeItem(name, node, chosen, depth) {
  const children = node.parent ? shownChildren(node) : [];
  const list = html('div.below');
  const toggle = open => {
    button.setAttribute('aria-expanded', open);
    if (open && !list.firstChild) list.append(treeItems(children, chosen, depth + 1));
    list.hidden = !open;
  };
  const button = html('button.twisty',
    {'aria-label': `Instances in ${name}`, disabled: !children.length, click: () => toggle(list.hidden)});
  toggle(depth < 2 && children.length < 50 || isWithin(chosen, node));
  const link = html('a', {
    href: `#source/${encodeURIComponent(node.path)}`, title: `${node.path}: ${outOf(node)}`,
    'aria-current': node === chosen && 'true',
  }, html('span.title', {}, name), html('span.number', {}, percent(node)), meter(node));
  return html('div', {}, html('div.branch', {}, button, link), list);
}

function treeItems(named, chosen, depth) {
  const sorted = named.sort(([, a], [, b]) => (b.total - b.covered) - (a.total - a.covered));
  const wanted = sorted.findIndex(([, node]) => isWithin(chosen, node));
  return inBatches(sorted, ([name, node]) => treeItem(name, node, chosen, depth), Math.max(50, wanted + 1));
}

// Instances with the most holes come first.
function treeList(nodes, chosen) {
  const root = nodes.get('');
  const named = [...shownChildren(root), ...(root.sites.length ? [['(no instance)', root]] : [])];
  return html('nav.card.tree', {'aria-label': 'Instances'}, treeItems(named, chosen, 0));
}
