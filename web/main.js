// The frame of the page, and which view it shows. An address such as #source/top.alu names a view and its arguments.
/* exported start */
/* global html, fill, section, note, Points, counted, duration, sum, capitalised */
/* global verdictView, findingsView, holesView, sourceView, functionalView, learnerView */

const VIEWS = new Map(Object.entries({
  verdict: verdictView, findings: findingsView, holes: holesView, source: sourceView, functional: functionalView,
  learner: learnerView,
}));

function masthead({summary, points}) {
  const counts = {findings: summary.findings.length, holes: sum(points.holes, group => group.points.length)};
  const facts = [summary.strategy && `${summary.strategy}, seed ${summary.seed}`, counted(summary.cycles, 'cycle'),
    duration(summary.seconds), summary.simulator.split(' ').slice(0, 2).join(' ')];
  const tab = name => html('a', {href: `#${name}`}, capitalised(name),
    counts[name] > 0 && html('span.badge', {class: name === 'findings' ? 'bad' : ''}, counted(counts[name])));
  return html('header', {},
    html('div.about', {}, html('span.brand', {}, 'rvscout'), html('strong', {}, summary.target),
      html('span.note', {title: summary.simulator}, facts.filter(Boolean).join(' · '))),
    html('nav.tabs', {'aria-label': 'Views'}, [...VIEWS.keys(), 'all'].map(tab)));
}

function showView(main, runs) {
  const [asked, ...rest] = location.hash.slice(1).split('/').map(decodeURIComponent);
  const name = VIEWS.has(asked) || asked === 'all' ? asked : 'verdict';
  const tree = main.querySelector('.tree');
  const [scrolled, hadFocus] = tree ? [tree.scrollTop, tree.contains(document.activeElement)] : [0, false];
  fill(main, (name === 'all' ? [...VIEWS.keys()] : [name]).map(each =>
      html('div', {'data-view': each}, VIEWS.get(each)(runs[0], runs, ...rest))));
  for (const tab of document.querySelectorAll('.tabs a')) tab.setAttribute('aria-current', tab.hash === `#${name}`);

  window.scrollTo(0, 0);
  const chosen = main.querySelector('.tree [aria-current]');
  if (chosen) chosen.closest('.tree').scrollTop = scrolled;
  if (chosen && hadFocus) chosen.focus({preventScroll: true});
  const wanted = rest[0] !== 'all' && main.querySelector('.wanted');
  if (wanted) {
    wanted.scrollIntoView({block: 'center'});
    wanted.querySelector('summary, button').focus({preventScroll: true});
  }
}

function start() {
  const main = document.body.appendChild(html('main'));
  window.addEventListener('error', ({message}) =>
    fill(main, section('This view cannot be shown', note(`Its address or the run's data is damaged: ${message}`))));
  const runs = JSON.parse(document.getElementById('runs').textContent).map(([folder, data]) => ({...data, folder}));
  const [run] = runs;
  run.points = new Points(run);
  document.title = `${run.summary.target}: rvscout report`;
  main.before(masthead(run));
  window.addEventListener('hashchange', () => showView(main, runs));
  showView(main, runs);
}
