// What the strategy chose as the run went on, and how well it predicted.
/* exported learnerView */
/* global html, section, note, shade, lineChart, legend, counted, brief, capitalised */

function share(value) {
  return `${(100 * value).toFixed(1)}%`;
}

// The mean of the first or last quarter of the spans.
function quarter(values, last) {
  const size = Math.ceil(values.length / 4);
  return (last ? values.slice(-size) : values.slice(0, size)).reduce((a, b) => a + b) / size;
}

function weightsCard({programs, shares}) {
  const kinds = Object.entries(shares).sort(([, a], [, b]) => quarter(b, true) - quarter(a, true));
  const most = Math.max(...kinds.flatMap(([, values]) => values));
  const row = ([kind, values]) => html('tr', {}, html('th', {scope: 'row'}, kind),
    values.map((value, i) => html('td', {
      class: value ? shade(Math.sqrt(value / most)) : '',
      title: `${kind}: ${share(value)} of the items up to program ${counted(programs[i])}`,
    })),
    [false, true].map(last => html('td.number', {}, share(quarter(values, last)))));
  return section('How the weights moved',
    note(`Each kind's share of the items that were generated. The strongest shade is ${share(most)}.`),
    html('table.heat.weights', {},
      html('tr', {}, html('th'),
        html('th', {colspan: programs.length}, `From the start to program ${counted(programs[programs.length - 1])}`),
        html('th.number', {}, 'First quarter'), html('th.number', {}, 'Last quarter')),
      kinds.map(row)));
}

function predictionCard(xs, [quantity, {predicted, actual, correlation, overall}]) {
  const chart = (title, all, options) =>
    lineChart({title, series: all.map(ys => ({xs, ys})), xTitle: 'programs', format: brief, ...options});
  return section(`Predicting the ${quantity}`,
    note('Each prediction was made before learning from its result. ',
      overall !== null &&
        `Over the whole run, the correlation is ${Math.round(100 * overall) / 100}; 1 is perfect, and 0 a guess.`),
    html('div.columns', {},
      html('div', {}, chart('Mean', [predicted, actual]), ['predicted', 'actual'].map(capitalised).map(legend)),
      chart('Correlation', [correlation], {span: [Math.min(0, ...correlation), 1]})));
}

function learnerView({learner, summary}) {
  if (!learner) {
    return section('No learner', note(summary.strategy ? 'This run saved nothing of how its programs were chosen.' :
      'These programs were given, not generated.'));
  }
  const predictions = Object.entries(learner.predictions);
  return [weightsCard(learner), predictions.map(each => predictionCard(learner.programs, each)),
    predictions.length === 0 && note(`The strategy ${summary.strategy} made no predictions.`)];
}
